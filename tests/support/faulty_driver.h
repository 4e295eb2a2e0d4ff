/* With these in POCL_EXTRA_BUILD_FLAGS, cl-sort does not build, and cl-tile runs another rule in place of any but
 * B3/S23. */
#ifndef NDLIFE_TESTS_FAULTY_DRIVER_H
#define NDLIFE_TESTS_FAULTY_DRIVER_H

#define FAULTY_BUILD_FLAGS "-Dselect_living=1 -DRULE_WORDS=8U,8U"

#endif
