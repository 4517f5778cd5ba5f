#pragma once

#include "engine/live/project/pasted/build_command.h"

#include <QString>

#include <array>

namespace lw {

/// A project and a document's other choices as they are typed, with one entry to a line.
struct ProjectForm {
    enum class Field : uint8_t { Sources, IncludeFolders, Defines, Bindings, Pipeline, Target, Pasted };
    static constexpr size_t field_count = 6;

    /// What is wrong, as a sentence, and where.
    struct Fault {
        Field field = Field::Sources;
        QString words;
    };

    /// Paths are written from the document's folder.
    static ProjectForm of(const Request& request);
    /// Puts the choices in a request that has its path. It takes all that it can, and gives the first fault.
    std::optional<Fault> read_into(Request& request) const;

    std::array<QString, field_count> texts;
};

/// A pasted command adds to the project and the bindings, unless it is for another generator.
Request with_command(Request request, const BuildCommand& command);

} // namespace lw
