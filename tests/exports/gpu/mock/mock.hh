#pragma once

// What stands in for a GPU's driver. The tests compile these files with an export, so they are no part of the build.

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Counts a call of the API, and gives whether it is the one that is to fail.
bool mock_fails(const char* call);
/// Makes the call with this number fail, counting from 1 and from now on. Zero is for none.
void mock_fail_call(int number);
/// The name of the call that has failed since, or null.
const char* mock_failed_call(void);

/// Notes an object of the API and gives it back. It may be null.
void* mock_made(const char* kind, void* object);
/// These end the program unless the object is alive and of this kind.
void mock_use(const char* kind, const void* object);
void mock_destroyed(const char* kind, const void* object);
int mock_alive(void);
int mock_ever_made(const char* kind);

/// Ends the program unless the host has kept this rule.
void mock_require(bool holds, const char* rule);

#ifdef __cplusplus
}
#endif
