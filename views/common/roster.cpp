#include "views/common/roster.h"

#include "views/common/theme.h"

namespace lw {

QColor Roster::color(FuncId func) const {
    if (!func || func.index >= funcs.size() || funcs[func].slot < 0) {
        return theme().edge;
    }
    return theme().stages[funcs[func].slot % theme().stages.size()];
}

QColor Roster::color(StageId stage) const {
    return color(func_of(stage));
}

FuncId Roster::func_of(StageId stage) const {
    return stage && stage.index < stages.size() ? stages[stage].func : FuncId();
}

} // namespace lw
