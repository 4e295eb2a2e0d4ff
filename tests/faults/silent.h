/* Faults that clFinish does not report. */
#ifndef NDLIFE_TESTS_FAULTS_SILENT_H
#define NDLIFE_TESTS_FAULTS_SILENT_H

struct silent_row {
    const char *engine, *shape;
    const char *kernels[24]; /* each must be among the launches that are dropped */
};

/* A cmocka test whose state is a row. */
void notices_each_silent_fault(void **state);

#endif
