/* The few words in which C and OpenCL C differ, so that kernels are written once for both. */
#ifndef NDLIFE_COMMON_PORTABLE_H
#define NDLIFE_COMMON_PORTABLE_H

#ifdef __OPENCL_C_VERSION__
typedef uchar u8;
typedef uint u32;
typedef ulong u64;
typedef long i64;
#define GLOBAL global
#define ATOMIC_ADD(at, value) atomic_add(at, value)
#define ATOMIC_SWAP(at, value) atomic_xchg(at, value)
#define ATOMIC_FILL_IF_ZERO(at, value) atomic_cmpxchg(at, 0, value)
#define ATOMIC_OR(at, bits) atomic_or(at, bits)
/* By halves, since 64-bit atomics are optional. */
#define ATOMIC_OR_64(at, bits)                                                                                         \
    (atomic_or((global u32 *)(at), (u32)(bits)), atomic_or((global u32 *)(at) + 1, (u32)((bits) >> 32)))
#define ATOMIC_AND_64(at, bits)                                                                                        \
    (atomic_and((global u32 *)(at), (u32)(bits)), atomic_and((global u32 *)(at) + 1, (u32)((bits) >> 32)))
#define POPCOUNT(bits) ((u32)popcount(bits))
#define LOWEST_BIT(bits) POPCOUNT(((bits)-1) & ~(bits))
#else
#include <stdbool.h>
#include <stdint.h>
typedef uint8_t u8;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int64_t i64;
#define GLOBAL
#define GPU_SHAPE 0
#define ATOMIC_ADD(at, value) __atomic_fetch_add(at, value, __ATOMIC_RELAXED)
#define ATOMIC_SWAP(at, value) __atomic_exchange_n(at, value, __ATOMIC_RELAXED)
#define ATOMIC_FILL_IF_ZERO(at, value) __sync_val_compare_and_swap(at, 0, value)
#define ATOMIC_OR(at, bits) __atomic_fetch_or(at, bits, __ATOMIC_RELAXED)
#define ATOMIC_OR_64 ATOMIC_OR
#define ATOMIC_AND_64(at, bits) __atomic_fetch_and(at, bits, __ATOMIC_RELAXED)
#define POPCOUNT(bits) ((u32)__builtin_popcountll(bits))
#define LOWEST_BIT(bits) ((u32)__builtin_ctzll(bits))
#endif

#if GPU_SHAPE
#define LOCAL local
#define ITEMS ((u32)GROUP_SIZE)
#define ITEM ((u32)get_local_id(0))
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define GLOBAL_BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define LOCAL_ADD(at, value) atomic_add(at, value)
#define ATOMIC_READ(at) atomic_or(at, 0)
#else
/* A group is one work-item, or one task of the host's threads. */
#define LOCAL
#define ITEMS 1U
#define ITEM 0U
#define BARRIER()
#define GLOBAL_BARRIER()
#define LOCAL_ADD(at, value) ((*(at) += (value)) - (value))
#define ATOMIC_READ(at) (*(volatile GLOBAL u32 *)(at))
#endif

#ifndef __OPENCL_C_VERSION__
#define PREFETCH(at) __builtin_prefetch(at)
#elif !GPU_SHAPE && (defined(__x86_64__) || defined(__aarch64__)) && __clang_major__ >= 14
/* The cast drops the address space. Old compilers refuse every OpenCL pointer here. */
#define PREFETCH(at) __builtin_prefetch((const void *)(u64)(at))
#else
#define PREFETCH(at) ((void)(at))
#endif

/* Constant arguments and unrolled loops turn the small arrays below into registers. */
#define INLINE static inline __attribute__((always_inline))
/* For a long function that many of the host's kernels call. A device's program has one such kernel. */
#ifdef __OPENCL_C_VERSION__
#define SHARED_CODE INLINE
#else
#define SHARED_CODE static __attribute__((noinline, unused))
#endif
/* A build for checking sets SMALL_CODE, since unrolled and instrumented kernels take minutes to compile. */
#if defined(__clang__) || defined(__OPENCL_C_VERSION__)
#define UNROLL _Pragma("unroll")
#elif defined(SMALL_CODE)
#define UNROLL
#else
#define UNROLL _Pragma("GCC unroll 64")
#endif
#ifdef __OPENCL_C_VERSION__
#define NO_UNROLL _Pragma("unroll 1")
#else
#define NO_UNROLL
#endif
#if GPU_SHAPE
#define ROLLED_ON_GPU NO_UNROLL
#define UNROLL_ON_CPU NO_UNROLL /* a GPU would run short of registers */
#define UNROLL_ON_GPU UNROLL    /* a GPU cannot index registers */
#else
#define ROLLED_ON_GPU
#define UNROLL_ON_CPU UNROLL
#define UNROLL_ON_GPU
#endif

#endif
