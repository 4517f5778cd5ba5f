#include "engine/export/slides/slides.h"

#include "engine/base/cancel.h"
#include "engine/export/slides/drawings.h"
#include "engine/live/readings/stage_graph_of.h"
#include "engine/live/system/files.h"

namespace lw {
namespace {

std::string size_remark(const LoweredResult& version, const Playback& playback) {
    const Shape& size = version.parameters.outputs.front().shape;
    const bool is_scaled = &version == playback.lowered.get() && !playback.scaled.empty();
    return list_text({size.empty() ? "" : "at " + to_string(size), is_scaled ? "with factors scaled down" : ""});
}

} // namespace

std::vector<SvgDrawing> draw_slides(const LoweredResult& version, const Playback& playback, SlideTheme theme,
                                    const std::stop_token& stop) {
    const svg::Palette& palette = svg::palette_of(theme);
    const std::string& name = version.pipeline->name;
    const auto titled = [&](std::string_view what) {
        return name.empty() ? std::string(what) : fmt::format("{} of {}", what, name);
    };
    std::vector<SvgDrawing> slides;
    slides.push_back(
        {"nest", svg::draw_nest(version, palette).document(titled("Loop nest"), size_remark(version, playback))});
    slides.push_back(
        {"stages", svg::draw_graph(version, stage_graph_of(version, stop), palette).document(titled("Stages"), "")});
    throw_if_stopped(stop);
    slides.push_back({"order", svg::draw_orders(playback, palette)
                                   .document(titled("Visiting order"), size_remark(*playback.lowered, playback))});
    return slides;
}

std::string slide_path(const std::string& stem, std::string_view subject) {
    return fmt::format("{}.{}.svg", stem, subject);
}

std::vector<std::string> write_slides(const std::vector<SvgDrawing>& slides, const std::string& stem) {
    std::vector<std::string> paths;
    paths.reserve(slides.size());
    for (const SvgDrawing& slide : slides) {
        write_atomically(paths.emplace_back(slide_path(stem, slide.subject)), {slide.svg});
    }
    return paths;
}

std::string scaled_factors_text(const Playback& playback) {
    std::vector<std::string> clauses;
    clauses.reserve(playback.scaled.size());
    for (const Playback::ScaledFactor& factor : playback.scaled) {
        clauses.push_back(
            fmt::format("{} for {} along {} of {}", factor.played, factor.written, factor.var, factor.stage));
    }
    return list_text(clauses);
}

} // namespace lw
