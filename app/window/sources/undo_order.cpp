#include "app/window/sources/undo_order.h"

#include "app/window/sources/source_tabs.h"

#include <algorithm>

namespace lw {

UndoOrder::UndoOrder(SourceTabs& tabs) : QObject(&tabs), tabs_(tabs) {
    tabs.for_all(this, [this](CodeEdit& code) {
        // An editor that has gone may have had the same address.
        times_[&code].clear();
        connect(code.document(), &QTextDocument::undoCommandAdded, this, [this, &code] {
            std::vector<int64_t>& times = times_[&code];
            times.resize(std::max(code.document()->availableUndoSteps(), 1), ++now_);
            times.back() = now_;
        });
    });
}

CodeEdit* UndoOrder::next(Way way) const {
    CodeEdit* best = nullptr;
    int64_t best_rank = 0;
    for (const SourceTabs::Tab& tab : tabs_.tabs()) {
        const QTextDocument& document = *tab.code().document();
        if (way == Way::Back ? !document.isUndoAvailable() : !document.isRedoAvailable()) {
            continue;
        }
        if (tab.code().hasFocus()) {
            return &tab.code();
        }
        const auto known = times_.find(&tab.code());
        const auto index = static_cast<size_t>(document.availableUndoSteps() - (way == Way::Back ? 1 : 0));
        const int64_t time = known != times_.end() && index < known->second.size() ? known->second[index] : now_;
        if (const int64_t rank = way == Way::Back ? time : -time; !best || rank > best_rank) {
            best = &tab.code();
            best_rank = rank;
        }
    }
    return best;
}

void UndoOrder::undo() {
    if (CodeEdit* code = next(Way::Back)) {
        tabs_.bring_forward(*code);
        code->undo();
    }
}

void UndoOrder::redo() {
    if (CodeEdit* code = next(Way::Forward)) {
        tabs_.bring_forward(*code);
        code->redo();
    }
}

} // namespace lw
