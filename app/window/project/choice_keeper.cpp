#include "app/window/project/choice_keeper.h"

#include "app/window/documents/document.h"
#include "app/window/main_window.h"
#include "engine/live/project/remembered.h"

#include <utility>

namespace lw {
namespace {

/// A slider changes a binding many times in a second.
constexpr std::chrono::milliseconds pause_before_storing{500};

class ChoiceKeeper : public QObject {
public:
    explicit ChoiceKeeper(MainWindow& window) : QObject(&window), window_(window) {
        pause_.setSingleShot(true);
        connect(&pause_, &QTimer::timeout, this, &ChoiceKeeper::store);
        connect(&window.link(), &LiveLink::submitted, this, &ChoiceKeeper::follow);
        connect(&window.document(), &Document::file_used, this, &ChoiceKeeper::follow);
        connect(&window.document(), &Document::about_to_replace, this, &ChoiceKeeper::store);
    }
    ~ChoiceKeeper() override { store(); }

private:
    void follow() {
        if (window_.document().path().isEmpty() || window_.document().keeping()) {
            return;
        }
        Request now = window_.request();
        if (now.path != latest_.path) {
            store();
            latest_ = recall_choices(now.path);
        }
        if (!has_same_choices(std::exchange(latest_, now), now)) {
            is_due_ = true;
            pause_.start(pause_before_storing);
        }
    }

    void store() {
        try {
            if (std::exchange(is_due_, false)) {
                remember_choices(latest_);
            }
        } catch (const DataError& error) {
            // Not worth a dialog at each change: they hold until the document is closed.
            qWarning("loopwright: %s", error.what());
        }
    }

    MainWindow& window_;
    Request latest_;
    bool is_due_ = false;
    QTimer pause_;
};

} // namespace

void keep_choices(MainWindow& window) {
    new ChoiceKeeper(window);
}

} // namespace lw
