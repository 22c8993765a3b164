/* Tells whether the source asks for a NaN or an infinity, from how a value was made. */
#ifndef GPUTOKEN_BINARIES_SPIRV_CHECKS_INTENT_H
#define GPUTOKEN_BINARIES_SPIRV_CHECKS_INTENT_H

#include "binaries/checks/floats.h"
#include "survey.h"

/* For a composite, it is the widest intent of any part. */
gt_float_intent gt_spirv_intent_of(const gt_spirv_survey *survey, uint32_t value);

#endif
