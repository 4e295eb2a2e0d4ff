#ifndef NDLIFE_ENGINES_FOLD_VECTORS_H
#define NDLIFE_ENGINES_FOLD_VECTORS_H

/* Builds a static function for each width of vector, to be chosen among when the program starts. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12
#define FOR_EACH_VECTOR_WIDTH __attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
#else
#define FOR_EACH_VECTOR_WIDTH
#endif

#endif
