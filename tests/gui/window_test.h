#pragma once

#include "tests/gui/gui_test.h"

#include "app/window/main_window.h"
#include "app/window/workbench.h"
#include "views/common/panes/pane.h"
#include "views/editor/code_edit.h"

namespace lw {

/// The whole window, with the real program as its worker.
class WindowTest : public GuiTest {
protected:
    /// Writes the file and starts a window on it. With no name, on the default example.
    void start(const QString& name, const QByteArray& bytes = {});
    /// Waits until the text as it is now has been measured to the end, or has failed. Gives whether it was measured.
    bool settle();

    Pane& pane(PaneKind kind) const { return window->workbench().pane(kind); }
    CodeEdit& code() const { return window->workbench().code(); }
    template <typename View>
    View& view(PaneKind kind) const {
        return dynamic_cast<View&>(*pane(kind).view());
    }

    std::unique_ptr<MainWindow> window;
    std::shared_ptr<const MeasuredResult> measured;
    std::shared_ptr<const FailedResult> failed;

private:
    bool awaits_submission_ = false;
};

} // namespace lw
