#include "app/commands/export/export_slides.h"

#include "app/commands/terminal.h"
#include "app/files/data_files.h"
#include "app/slides/offscreen_gif.h"
#include "engine/export/report/report.h"
#include "engine/live/system/files.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace lw {
namespace {

/// Beyond this many points along an axis, a drawing of the visiting order has no room for numbers.
constexpr int64_t longest_ordered_axis = 64;

/// As `--extents` takes it.
std::string as_extents(const Shape& shape) {
    std::vector<std::string> axes;
    axes.reserve(shape.size());
    for (const Axis& axis : shape) {
        axes.push_back(axis.min == 0 ? std::to_string(axis.extent) : fmt::format("{}:{}", axis.min, axis.extent));
    }
    return fmt::format("{}", fmt::join(axes, ","));
}

void tell(std::string_view notice) {
    fmt::print(stderr, "loopwright: note: {}\n", notice);
}

[[noreturn]] void end_without_playback(const Playback& playback) {
    if (playback.sources && std::ranges::count(playback.diagnostics, Severity::Error, &Diagnostic::severity) > 0) {
        print_messages({}, playback.diagnostics, *playback.sources);
        throw CommandFailed(exit_bad_input);
    }
    throw DataError(playback.smaller_size.empty()
                        ? playback.problem
                        : fmt::format("{} Try --extents {}", playback.problem, as_extents(playback.smaller_size)));
}

/// It has a replay. An empty size is chosen to suit the pipeline.
std::shared_ptr<const Playback> played(const Request& request, const Shape& size, const ExportOptions& options) {
    PlaybackOptions wanted{.size = size,
                           .scales_factors = options.factors != "written",
                           .with_listing = false,
                           .read_data = read_data_file};
    wanted.threads = options.threads.value_or(wanted.threads);
    auto playback = std::make_shared<const Playback>(make_playback(request, wanted));
    if (!playback->replay) {
        end_without_playback(*playback);
    }
    if (!playback->notice.empty()) {
        tell(playback->notice);
    }
    if (!playback->scaled.empty()) {
        tell(fmt::format(
            "'{}' is drawn with smaller factors, so that its tiles can be seen: {}; --factors written keeps them",
            request.path, scaled_factors_text(*playback)));
    }
    return playback;
}

void print_messages_of(const LoweredResult& lowered) {
    print_messages(lowered.printed, lowered.diagnostics, *lowered.sources);
    warn_of_unwritten_outputs(lowered);
}

SlideTheme theme_of(const ExportOptions& options) {
    return options.theme == "dark" ? SlideTheme::Dark : SlideTheme::Light;
}

std::string stem_for(const Invocation& invocation, const LoweredResult& lowered) {
    return std::filesystem::path(invocation.output) / export_name(lowered);
}

/// The files' names, or their paths if those are alike.
std::pair<std::string, std::string> race_titles(const std::filesystem::path& first,
                                                const std::filesystem::path& second) {
    return first.filename() != second.filename()
               ? std::pair<std::string, std::string>(first.filename(), second.filename())
               : std::pair<std::string, std::string>(first, second);
}

#ifdef LOOPWRIGHT_WINDOW
constexpr std::string (*draw_gif)(const GifOrder&) = draw_gif_offscreen;
#else
constexpr std::string (*draw_gif)(const GifOrder&) = nullptr;
#endif

} // namespace

std::vector<std::string> export_gif(const Invocation& invocation) {
    const std::function draw = draw_gif;
    if (!draw) {
        throw UsageError("this build has no window, whose code draws a GIF; --to svg needs none");
    }
    const ExportOptions& options = invocation.exported;
    Request request = settled_request_for(invocation, Goal::Lower);
    if (request.size.kind == SizeChoice::Kind::Estimates) {
        throw UsageError("--extents estimate is too large to play: give a small size, such as 8,8, or none");
    }
    const auto own = played(request, request.size.shape, options);
    print_messages_of(*own->lowered);
    GifOrder order{.runners = {{"", own}}, .theme = theme_of(options), .overlay = options.overlay.value_or("state")};
    order.film = {options.width.value_or(order.film.width), options.seconds};
    if (options.race) {
        const auto [first, second] = race_titles(request.path, *options.race);
        request.path = *options.race;
        request.text = read_file(request.path);
        order.runners = {{first, own}, {second, played(request, own->size, options)}};
        print_messages_of(*order.runners.back().second->lowered);
    }
    const std::string path = stem_for(invocation, *own->lowered) + ".gif";
    write_atomically(path, {draw(order)});
    return {path};
}

std::vector<std::string> export_svg(const Invocation& invocation) {
    const Request request = settled_request_for(invocation, Goal::Lower);
    const Shape& size = request.size.shape;
    const bool is_small =
        request.size.kind == SizeChoice::Kind::Given &&
        std::ranges::all_of(size, [](const Axis& axis) { return axis.extent <= longest_ordered_axis; });
    // Without a small size, the nest and the graph are those that `show` has, and only the order is drawn small.
    auto version = is_small ? nullptr : OneShot(options_for(invocation), request).await<LoweredResult>();
    const auto playback = played(request, is_small ? size : Shape(), invocation.exported);
    if (is_small) {
        version = playback->lowered;
        print_messages_of(*version);
    } else {
        warn_of_unwritten_outputs(*version);
    }
    return write_slides(draw_slides(*version, *playback, theme_of(invocation.exported)),
                        stem_for(invocation, *version));
}

} // namespace lw
