/* Preloaded, this gives every device a name and a driver version with a formula, escape codes and a stray byte. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <string.h>

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size, void *param_value,
                       size_t *param_value_size_ret) {
    static const char odd[] = "=Gerät\x1b[2J\xc2\x9b\xff";
    if (param_name != CL_DEVICE_NAME && param_name != CL_DRIVER_VERSION) {
        cl_int (*real)(cl_device_id, cl_device_info, size_t, void *, size_t *);
        *(void **)&real = dlsym(RTLD_NEXT, "clGetDeviceInfo");
        return real(device, param_name, param_value_size, param_value, param_value_size_ret);
    }
    if (param_value && param_value_size < sizeof odd) return CL_INVALID_VALUE;
    if (param_value) memcpy(param_value, odd, sizeof odd);
    if (param_value_size_ret) *param_value_size_ret = sizeof odd;
    return CL_SUCCESS;
}
