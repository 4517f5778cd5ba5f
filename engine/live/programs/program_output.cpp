#include "engine/live/programs/program_output.h"

#include "engine/analysis/playback/recording/record_trace.h"
#include "engine/live/preparation.h"
#include "engine/live/programs/nest_text.h"
#include "engine/live/programs/pipeline_list.h"
#include "engine/live/programs/trace_text.h"
#include "engine/runtime/interpreter.h"

#include <fmt/core.h>

#include <algorithm>

namespace lw {
namespace {

/// Each takes a reading of the document up to its place.
constexpr int most_reports = 100;
/// Both keep one pipeline's report to about a second.
constexpr int64_t most_printing_statements = 10'000'000;
constexpr TraceLimits report_limits{.stores = 500'000, .reads = 4'000'000, .cells = 4'000'000, .steps = 150'000'000};

/// Ends a run whose further lines would be dropped anyway, or that takes too long.
struct EnoughLines : std::exception {};

std::string remark(std::string_view text) {
    return fmt::format("[{}]\n", text);
}

std::string remark_on_failure(std::string_view what, const Diagnostics& diagnostics) {
    const auto error = std::ranges::find(diagnostics.all(), Severity::Error, &Diagnostic::severity);
    return remark(error == diagnostics.all().end() ? std::string(what) : fmt::format("{}: {}", what, error->message));
}

std::string lines_of_run(const Program& program, const Arguments& arguments, const std::stop_token& stop) {
    std::string text;
    int64_t statements = 0;
    Interpreter interpreter(*program.pipeline().ir, [&](StmtId) {
        if (text.size() > most_printed || ++statements > most_printing_statements) {
            throw EnoughLines();
        }
        return false;
    });
    interpreter.printer = [&](std::string_view line) { text.append(line).append("\n"); };
    try {
        interpreter.run(program.lowered->program, arguments, stop);
    } catch (const EnoughLines&) {
        text += remark("this run is too long to follow further: choose its pipeline to see all that it prints");
    }
    return text;
}

class OutputWriter {
public:
    OutputWriter(const Request& request, const SessionOptions& options, const std::stop_token& stop)
        : request_(request), options_(options), stop_(stop) {}

    std::string write(OutputExtent extent) {
        program_ = read_request(extent == OutputExtent::Whole ? request_for_all(request_) : request_, recipe_, stop_);
        const FrontResult& front = program_->front;
        const size_t passed = front.pipelines_passed();
        size_t nest = 0;
        for (size_t pipeline = 0; pipeline <= passed; pipeline++) {
            for (; nest < front.nests.size() && front.nests[nest].pipelines_before == pipeline; nest++) {
                add_report(front.nests[nest].printed, [&] { return nest_report(static_cast<int>(nest) + 1); });
            }
            if (pipeline < passed && front.pipelines[pipeline].writes_lines) {
                add_report(front.pipelines[pipeline].printed, [&] { return earlier_report(pipeline); });
            }
        }
        copy_printed(front.printed.size());
        if (front.pipeline && extent == OutputExtent::WithChosen && !front.tracings.empty()) {
            add_report(front.printed.size(), [&] { return run_report(request_, false); });
        }
        return capped_output(std::move(text_));
    }

private:
    void copy_printed(size_t end) {
        text_.append(program_->front.printed, copied_, end - copied_);
        copied_ = end;
    }

    void add_report(size_t printed, const std::function<std::string()>& make) {
        copy_printed(printed);
        if (text_.size() < most_printed && ++reports_ <= most_reports + 1) {
            text_ += reports_ <= most_reports ? make() : remark("further loop nests, lines and traces are left out");
        }
    }

    std::string nest_report(int nest) const {
        FrontRequest request = front_request_of(recipe_, program_->target, stop_);
        request.nest = nest;
        FrontResult front = read_document(request);
        const std::optional<Lowered> lowered =
            front.pipeline ? lower(*front.pipeline, front.diagnostics, {.stop = stop_}) : std::nullopt;
        return lowered ? nest_text(*front.pipeline, *lowered) : remark_on_failure("no loop nest", front.diagnostics);
    }

    /// It runs as the program has it, whatever the user has bound for the chosen one.
    std::string earlier_report(size_t pipeline) const {
        Request earlier = request_for_all(request_);
        earlier.pipeline = static_cast<int>(program_->front.generators.size() + pipeline) + 1;
        earlier.size = {};
        std::erase_if(earlier.bindings, [&](const auto& binding) {
            return std::ranges::count(program_->front.generator_params, binding.first, &GeneratorParamInfo::name) == 0;
        });
        return run_report(earlier, true);
    }

    std::string run_report(const Request& request, bool with_lines) const {
        Recipe recipe;
        const std::shared_ptr<Program> program = read_request(request, recipe, stop_);
        program->is_for_trace = true;
        if (!program->front.pipeline || !lower_program(*program, stop_)) {
            return remark_on_failure("this pipeline cannot run", program->front.diagnostics);
        }
        InputStore store(options_.read_data, options_.generate_input);
        const Setup setup = bind_request(*program, request, store, Severity::Warning);
        if (!setup.sizes) {
            return remark_on_failure("this pipeline cannot run", program->front.diagnostics);
        }
        std::string text;
        try {
            const LaidOut laid_out(program->pipeline(), setup.scalars, input_arrays(setup, store, stop_),
                                   output_arrays(setup));
            text += with_lines && prints(*program) ? lines_of_run(*program, laid_out.arguments(), stop_) : "";
            text += trace_of_run(*program, laid_out.arguments());
        } catch (const TraceTooLarge& excess) {
            text +=
                remark(fmt::format("'{}' is not traced: at this size it {}", program->pipeline().name, excess.what()));
        } catch (const RunError& error) {
            text += remark(fmt::format("the run stops: {}", error.what()));
        } catch (const DataError& error) {
            text += remark(error.what());
        }
        return text;
    }

    static bool prints(const Program& program) {
        const Ir& ir = *program.pipeline().ir;
        for (StmtId id{0}; id.index < ir.stmt_count(); id.index++) {
            if (std::holds_alternative<Print>(ir[id].node)) {
                return true;
            }
        }
        return false;
    }

    std::string trace_of_run(const Program& program, const Arguments& arguments) const {
        if (program.front.tracings.empty()) {
            return {};
        }
        const Trace trace =
            record_trace(program.pipeline(), *program.lowered, arguments, {.limits = report_limits, .stop = stop_});
        return trace_text(program.pipeline(), trace, program.front.tracings, most_printed);
    }

    const Request& request_;
    const SessionOptions& options_;
    const std::stop_token& stop_;
    Recipe recipe_;
    std::shared_ptr<Program> program_;
    std::string text_;
    /// How much of what the host code printed is in the text.
    size_t copied_ = 0;
    int reports_ = 0;
};

} // namespace

std::string program_output(const Request& request, const SessionOptions& options, OutputExtent extent,
                           const std::stop_token& stop) {
    return OutputWriter(request, options, stop).write(extent);
}

std::string capped_output(std::string text) {
    if (text.size() < most_printed) {
        return text;
    }
    const size_t line_end = text.rfind('\n', most_printed - 1);
    text.resize(line_end == std::string::npos ? most_printed : line_end);
    return text + '\n' + remark(fmt::format("the rest is left out, past {} kB", most_printed / 1000));
}

} // namespace lw
