/* What a pipeline calls while it runs. The same text is C11 and C++17, for GCC and Clang. */

#include "interface.h"
#include "linkage.h"

#include "system.h"

#include "portable.h"
