/* What a pipeline with kernels calls, beside the rest of the runtime. */

#include "api.h"

#include "cuda_api.h"
#include "hip_api.h"
#include "opencl_api.h"

#include "device.h"

#include "blocks.h"

#include "twins.h"

#include "kernels.h"

#include "status.h"

#include "launch.h"

#include "options.h"

#include "hooks.h"
