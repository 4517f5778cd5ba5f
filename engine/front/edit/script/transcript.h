#pragma once

#include "engine/front/library/schedule/visible_names.h"
#include "engine/front/syntax/ast.h"

#include <limits>
#include <map>

namespace lw::front {

struct Call;

/// What the host code did, statement by statement. Everything that it builds gets an origin, so a range of origins
/// says what a statement or a call built.
struct Transcript {
    /// One run of a statement. Those that it ran follow it.
    struct Step {
        /// Absent for the first step, which stands for the document's top level.
        const Statement* statement = nullptr;
        int parent = -1;
        /// Past its last descendant. The largest value if the pipeline was reached before it ended.
        int end = std::numeric_limits<int>::max();
        int32_t first_origin = 0;
        int32_t end_origin = std::numeric_limits<int32_t>::max();

        bool is_finished() const { return end != std::numeric_limits<int>::max(); }
    };

    struct Argument {
        Kind kind = Kind::Void;
        int32_t index = -1;
        Expr expr;
    };

    /// A method of a Func, a Stage or an input that built something.
    struct Method {
        std::string_view name;
        int step = 0;
        Kind subject = Kind::Func;
        int32_t first_origin = 0;
        int32_t end_origin = 0;
        std::vector<Argument> arguments;
    };

    /// Its words point into the FrontResult's sources.
    Syntax syntax;
    /// Without the turns of loops and the calls that built nothing.
    std::vector<Step> steps{Step{}};
    std::vector<Method> methods;
    /// To be set beforehand. Each run of this statement leaves the sight from just after it.
    Span watched;
    std::map<int, Sight> sights;

    int begin(const Statement& statement, const Builder& builder);
    void end(int step, const Builder& builder, const Ref& self);
    void note(const Call& call, int32_t first_origin);

private:
    int running_ = 0;
};

} // namespace lw::front
