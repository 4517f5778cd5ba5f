#pragma once

#include "tests/support/played_sketch.h"

#include "tests/gui/gui_test.h"
#include "views/common/selection/selection.h"
#include "views/playback/playhead.h"

namespace lw {

/// A playhead, for widgets that are tried without the window.
class PlayheadTest : public GuiTest {
protected:
    void load(const std::string& schedule, int64_t width = 8, int64_t height = 8) {
        playhead.set_runners({{.playback = played::blurred(schedule, width, height)}});
    }
    void race(const std::string& own, const std::string& rival) {
        playhead.set_runners({{"Yours", played::blurred(own)}, {"Rival", played::blurred(rival)}});
    }

    Tick tick() const { return playhead.state().tick; }
    const Trace& trace(int runner = 0) const { return playhead.state().runners[runner].playback->replay->trace(); }
    std::string chosen() const {
        const ChosenCell cell = playhead.state().chosen;
        return cell.cell ? trace(cell.runner).name_of(cell.cell) : "";
    }
    bool wait_for_misses() const {
        return wait_until([&] { return playhead.state().runners.back().misses != nullptr; });
    }

    /// By its accessible name.
    template <typename Control>
    static Control& control(QWidget& parent, const QString& name) {
        for (Control* control : parent.findChildren<Control*>()) {
            if (control->accessibleName() == name) {
                return *control;
            }
        }
        throw std::invalid_argument("no control " + name.toStdString());
    }

    Selection selection;
    Playhead playhead;
};

} // namespace lw
