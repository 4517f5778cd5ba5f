// What asks for a report of a pipeline. The front end only notes the wish: the text takes a lowered pipeline.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/builder.h"
#include "engine/front/library/programs/program_rows.h"

namespace lw::front {
namespace {

template <bool Tracing::* what>
Value trace_own(Call& c) {
    c.interpreter.spend(c.span, 100);
    Tracing tracing;
    if (c.self.kind() == Kind::ImageParam) {
        tracing.input = c.builder.buffer_of(c.self);
    } else {
        tracing.func = c.builder.func_of(c.self);
    }
    tracing.*what = true;
    c.builder.program.tracings.push_back(tracing);
    return c.self;
}

Value ask_for_nest(Call& c) {
    c.interpreter.spend(c.span, 100);
    c.builder.program.reach_nest(defined_outputs(c));
    return c.give_nothing();
}

Value ignore_trace_setting(Call& c) {
    return c.self;
}

Value ignore_debug_file(Call& c) {
    note_unwritten_file(c);
    return c.give_nothing();
}

constexpr std::string_view trace_loads_help = "Lists each load of it in the Output pane.";
constexpr std::string_view trace_tag_help = "Has no effect: tags are for other tools.";
constexpr std::string_view nest_help = "Prints its loop nest to the Output pane.";
constexpr std::string_view trace_pipeline_help = "Has no effect: every trace marks its beginning and its end.";

constexpr ApiEntry report_rows[] = {
    {"Func", "trace_loads", "()", trace_loads_help, trace_own<&Tracing::loads>},
    {"Func", "trace_stores", "()", "Lists each store to it in the Output pane.", trace_own<&Tracing::stores>},
    {"Func", "trace_realizations", "()", "Lists each allocation and production of it in the Output pane.",
     trace_own<&Tracing::realizations>},
    {"Func", "add_trace_tag", "(string tag)", trace_tag_help, ignore_trace_setting},
    {"Func", "debug_to_file", "(string path)", "Has no effect: no file is written.", ignore_debug_file},
    {"Func", "print_loop_nest", "()", nest_help, ask_for_nest},
    {"ImageParam", "trace_loads", "()", trace_loads_help, trace_own<&Tracing::loads>},
    {"ImageParam", "add_trace_tag", "(string tag)", trace_tag_help, ignore_trace_setting},
    {"Pipeline", "print_loop_nest", "()", nest_help, ask_for_nest},
    {"Pipeline", "trace_pipeline", "()", trace_pipeline_help, ignore_trace_setting},
    {"Generator", "trace_pipeline", "()", trace_pipeline_help, [](Call& c) { return c.give_nothing(); }},
};

} // namespace

ApiRows report_api() {
    return report_rows;
}

} // namespace lw::front
