#include "app/window/pictures/image_feed.h"

#include "app/window/workbench.h"
#include "engine/lower/lower.h"
#include "views/image/image_view.h"

#include <algorithm>

namespace lw {

ImageFeed::ImageFeed(LiveLink& link, Workbench& bench)
    : QObject(&bench), link_(link), bench_(bench), view_(bench.view<ImageView>(PaneKind::Image)) {
    connect(&link, &LiveLink::submitted, this, [this] {
        is_lowered_ = false;
        asked_.clear();
        given_.clear();
    });
    connect(&link, &LiveLink::lowered, this, [this](const auto& result) { take_lowered(*result); });
    connect(&link, &LiveLink::stage_imaged, this, [this](const auto& result) { take_image(*result); });
    connect(&link, &LiveLink::failed, this, [this] { view_.set_stages_blocked(true); });
    connect(&view_, &ImageView::wanted_stages_changed, this, &ImageFeed::ask_for_next);
    connect(&bench, &Workbench::sight_changed, this, &ImageFeed::ask_for_next);
}

void ImageFeed::show(const std::string& name) {
    view_.show_buffer(buffers_.contains(name) ? buffers_.at(name) : name);
    bench_.focus(&bench_.pane(PaneKind::Image));
}

void ImageFeed::take_lowered(const LoweredResult& result) {
    const Pipeline& pipeline = *result.pipeline;
    std::vector<std::string> names;
    stages_.clear();
    buffers_.clear();
    for (const FuncId id : result.lowered->order) {
        const Func& func = pipeline.funcs[id];
        const Output* output = pipeline.output_of(id);
        if (const BufferId buffer = output ? output->buffers.front() : func.input) {
            buffers_[func.name] = pipeline.ir->buffers[buffer].name;
        } else {
            stages_[func.name] = id;
            names.push_back(func.name);
        }
    }
    view_.set_stages(std::move(names));
    view_.set_stages_blocked(false);
    is_lowered_ = true;
    ask_for_next();
}

void ImageFeed::take_image(const StageImageResult& result) {
    const std::string stage = std::exchange(asked_, {});
    given_.insert(stage);
    view_.set_stage_image(stage, result);
    ask_for_next();
}

void ImageFeed::ask_for_next() {
    const std::vector<std::string> wanted = view_.wanted_stages();
    // The view drops the values of a stage that it no longer wants.
    std::erase_if(given_, [&](const std::string& stage) { return std::ranges::count(wanted, stage) == 0; });
    const auto next =
        std::ranges::find_if(wanted, [this](const std::string& stage) { return !given_.contains(stage); });
    if (is_lowered_ && asked_.empty() && next != wanted.end() && bench_.is_in_sight(PaneKind::Image) &&
        !bench_.is_excused(PaneKind::Image)) {
        asked_ = *next;
        link_.request_probe({Probe::Kind::StageImage, stages_.at(asked_)});
    }
}

} // namespace lw
