#include "views/common/selection/roster.h"

#include "views/common/style/theme.h"

namespace lw {

QColor Roster::color(FuncId func) const {
    if (!func || func.index >= funcs.size() || funcs[func].slot < 0) {
        return theme().edge;
    }
    // The first colour is a grey, which playback gives to inputs, so it comes last.
    return theme().stages[(funcs[func].slot + 1) % theme().stages.size()];
}

QColor Roster::color(StageId stage) const {
    return color(func_of(stage));
}

FuncId Roster::func_of(StageId stage) const {
    return stage && stage.index < stages.size() ? stages[stage].func : FuncId();
}

} // namespace lw
