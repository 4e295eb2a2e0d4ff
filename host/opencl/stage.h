/* The stages into which a profile divides the device's work. */
#ifndef NDLIFE_OPENCL_STAGE_H
#define NDLIFE_OPENCL_STAGE_H

enum profile_stage {
    STAGE_SET_UP,
    STAGE_UPLOAD,
    STAGE_PLAN,
    STAGE_EMIT,
    STAGE_SORT,
    STAGE_RUN_LENGTH,
    STAGE_COMPACT,
    STAGE_BRICK_STEP,
    STAGE_TILE_STEP,
    STAGE_SOUP_STEP,
    STAGE_DIRECTORY,
    STAGE_POPULATION,
    STAGE_EDIT,
    STAGE_QUERY,
    STAGE_DOWNLOAD,
    STAGE_UNREPORTED,
};

#endif
