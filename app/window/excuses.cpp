#include "app/window/excuses.h"

namespace lw {
namespace {

bool is_of_kernels(ListingKind kind) {
    return kind == ListingKind::Glsl || kind == ListingKind::Spirv;
}

Excuse excuse_for_not_running(const PaneInfo& pane, const TargetFacts& target) {
    const bool is_picture = pane.group == PaneLayout::Group::Picture;
    if (!target.api.isEmpty() && !target.on_vulkan) {
        return is_picture ? Excuse{"No picture for this target", target.api + " code is shown here, but not run."}
                          : Excuse{"No times for this target", "Vulkan can run and time the same schedule."};
    }
    return is_picture ? Excuse{"No picture for this target", target.why_not_run}
                      : Excuse{"No times for this target", "It is not run here. Its loops and code can be read."};
}

} // namespace

std::optional<Excuse> excuse_for(const PaneInfo& pane, const TargetFacts& target, bool has_kernels) {
    if (pane.needs == PaneInfo::Needs::Run && !target.why_not_run.isEmpty()) {
        return excuse_for_not_running(pane, target);
    }
    if (pane.needs != PaneInfo::Needs::Listing) {
        return std::nullopt;
    }
    if (!is_of_kernels(pane.listing)) {
        return target.why_not_listed.isEmpty()
                   ? std::nullopt
                   : std::optional(Excuse{"No code for this target", target.why_not_listed});
    }
    if (target.api.isEmpty()) {
        return Excuse{"This target has no GPU", "Choose a Vulkan device in the Target box (Ctrl+T) to see the kernels "
                                                "of a GPU schedule."};
    }
    return has_kernels ? std::nullopt : std::optional(excuse_for_empty_listing(pane.listing));
}

Excuse excuse_for_empty_listing(ListingKind kind) {
    if (is_of_kernels(kind)) {
        return {"This schedule launches no kernel", "A stage runs on the device once it has gpu_tile or gpu_blocks."};
    }
    return {"Every stage runs on the device",
            "No code is compiled for the CPU. The kernels are under GLSL and SPIR-V."};
}

} // namespace lw
