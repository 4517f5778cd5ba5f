#pragma once

#include "engine/runtime/executable.h"

#include <string>

namespace lw {

/// Loads objects from `CodeGenerator` into this process. It may be used from several threads, and its code may
/// outlive it.
class Linker {
public:
    Linker();

    /// Throws InternalError if the bytes are no such object.
    std::shared_ptr<const UnitCode> link(std::string object);

private:
    struct Session;
    class LinkedUnit;

    std::shared_ptr<Session> session_;
};

} // namespace lw
