/* Kernels that compile_for_gpu.sh must refuse. */

/* More live values than any GPU has registers. */
kernel void spilling(global uint *data, uint rounds) {
    enum { VALUES = 300 };
    uint values[VALUES];
    data += get_global_id(0) * VALUES;
    _Pragma("unroll") for (uint i = 0; i < VALUES; i++) values[i] = data[i];
    while (rounds--) {
        _Pragma("unroll") for (uint i = 0; i < VALUES; i++) values[i] *= values[(i + 1) % VALUES];
    }
    _Pragma("unroll") for (uint i = 0; i < VALUES; i++) data[i] = values[i];
}

/* An index that is known only at run time puts the array on the stack, with nothing spilled. */
kernel void indexing(global uint *data, uint count) {
    uint counts[256] = {0};
    for (uint i = 0; i < count; i++) counts[data[i] % 256]++;
    data[get_global_id(0)] = counts[get_global_id(0) % 256];
}
