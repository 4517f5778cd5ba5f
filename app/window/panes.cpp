#include "app/window/panes.h"

#include "views/advice/advice_view.h"
#include "views/cost/cost_view.h"
#include "views/editor/editor.h"
#include "views/flame/flame_view.h"
#include "views/history/history_view.h"
#include "views/image/image_view.h"
#include "views/inputs/inputs_view.h"
#include "views/lesson/lesson_view.h"
#include "views/listing/exported/exported_view.h"
#include "views/listing/lowered/lowered_view.h"
#include "views/loops/loops_view.h"
#include "views/output/output_view.h"
#include "views/playback/figures/cell_view.h"
#include "views/playback/figures/counts_view.h"
#include "views/playback/playback_view.h"
#include "views/problems/problems_view.h"
#include "views/profile/profile_view.h"
#include "views/stages/stages_view.h"
#include "views/steps/steps_view.h"
#include "views/threads/threads_view.h"

namespace lw {
namespace {

template <typename View>
QWidget* make(Selection& selection) {
    if constexpr (std::is_constructible_v<View, Selection&>) {
        return new View(selection);
    } else {
        return new View;
    }
}

} // namespace

std::span<const PaneInfo> pane_infos() {
    using Group = PaneLayout::Group;
    using Needs = PaneInfo::Needs;
    using enum PaneKind;
    static constexpr PaneInfo infos[] = {
        {Source, "Source", "file-earmark-code", "Ctrl+1", Group::Source, Needs::Nothing, make<Editor>},
        {Loops, "Loops", "arrow-repeat", "Ctrl+2", Group::Code, Needs::Lowering, make<LoopsView>},
        {PlainLoops, "As C", "code-slash", "Ctrl+Shift+C", Group::Code, Needs::Lowering, make<ListingView>},
        {Lowered, "Lowered", "list-nested", "Ctrl+3", Group::Code, Needs::Lowering, make<LoweredView>},
        {Llvm, "LLVM", "braces", "Ctrl+4", Group::Code, Needs::Listing, make<ListingView>, ListingKind::Llvm},
        {Assembly, "Asm", "cpu", "Ctrl+5", Group::Code, Needs::Listing, make<ListingView>, ListingKind::Assembly},
        {Glsl, "GLSL", "gpu-card", "Alt+4", Group::Code, Needs::Listing, make<ListingView>, ListingKind::Glsl},
        {Spirv, "SPIR-V", "gpu-card", "Alt+5", Group::Code, Needs::Listing, make<ListingView>, ListingKind::Spirv},
        {Exported, "Export", "download", "Alt+X", Group::Code, Needs::Lowering, make<ExportedView>},
        {Image, "Image", "image", "Ctrl+6", Group::Picture, Needs::Run, make<ImageView>},
        {Stages, "Stages", "diagram-3", "Alt+6", Group::Picture, Needs::Lowering, make<StagesView>},
        {Playback, "Playback", "play-circle", "Alt+1", Group::Picture, Needs::Nothing, make<PlaybackView>},
        {Steps, "Steps", "list-ol", "Alt+0", Group::Picture, Needs::Lowering, make<StepsView>},
        {Counts, "Counts", "calculator", "Ctrl+Shift+N", Group::Figures, Needs::Nothing, make<CountsView>},
        {Cell, "Cell", "grid-3x3", "Ctrl+Shift+I", Group::Figures, Needs::Nothing, make<CellView>},
        {Profile, "Profile", "stopwatch", "Ctrl+7", Group::Figures, Needs::Run, make<ProfileView>},
        {Cost, "Cost", "speedometer2", "Alt+7", Group::Figures, Needs::Lowering, make<CostView>},
        {Flame, "Flame", "fire", "Alt+2", Group::Figures, Needs::Run, make<FlameView>},
        {Threads, "Threads", "bar-chart-steps", "Alt+3", Group::Figures, Needs::Run, make<ThreadsView>},
        {History, "History", "clock-history", "Alt+8", Group::Figures, Needs::Nothing, make<HistoryView>},
        {Inputs, "Inputs", "sliders", "Ctrl+8", Group::Notes, Needs::Parameters, make<InputsView>},
        {Problems, "Problems", "exclamation-circle", "Ctrl+9", Group::Notes, Needs::Nothing, make<ProblemsView>},
        {Advice, "Advice", "lightbulb", "Alt+9", Group::Notes, Needs::Lowering, make<AdviceView>},
        {PaneKind::Output, "Output", "terminal", "Ctrl+J", Group::Notes, Needs::Nothing, make<OutputView>},
        {Lesson, "Lesson", "book", "Alt+Home", Group::Lesson, Needs::Nothing, make<LessonView>},
    };
    return infos;
}

} // namespace lw
