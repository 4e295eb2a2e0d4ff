#include "boost_sort.h"

#include <boost/compute/algorithm/detail/radix_sort.hpp>
#include <cstdio>

namespace compute = boost::compute;

// compute::sort would switch to a merge sort on a CPU device.
template <class Key> static void sort(compute::command_queue queue, const compute::buffer &keys, size_t count) {
    auto first = compute::make_buffer_iterator<Key>(keys);
    compute::detail::radix_sort(first, compute::make_buffer_iterator<Key>(keys, count), queue);
    queue.finish();
}

bool boost_sort(cl_command_queue queue, cl_mem keys, size_t count, unsigned bits) try {
    (bits == 32 ? sort<cl_uint> : sort<cl_ulong>)(compute::command_queue(queue), compute::buffer(keys), count);
    return true;
} catch (const std::exception &error) {
    std::fprintf(stderr, "sort_race: Boost.Compute: %s\n", error.what());
    return false;
}
