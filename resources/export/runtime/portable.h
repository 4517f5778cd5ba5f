/* From here on nothing touches the system but through the functions above. */

#include "run.h"

#include "text.h"

#include "handlers.h"

#include "failure.h"

#include "memory.h"

#include "forks.h"

#include "cache.h"

#include "profile.h"

#include "arguments.h"

#include "call.h"
