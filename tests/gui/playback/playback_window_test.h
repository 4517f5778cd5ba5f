#pragma once

#include "tests/gui/window_test.h"

#include "app/window/playback/player.h"
#include "app/window/playback/stand_in.h"

namespace lw {

/// The whole window, on a blur whose schedule each test chooses.
class PlaybackWindowTest : public WindowTest {
protected:
    static constexpr const char* sliding = "blur_x.store_root().compute_at(blur_y, y);";

    void open(const QString& schedule = sliding);
    /// Opens the document, goes to Playback and plays it at 8 × 8.
    void open_playing(const QString& schedule = sliding);
    /// Waits for the playback of the text as it is now.
    void await_playback() const;
    /// Chooses from the menu of the toolbar's box with this name.
    void choose(const QString& box, const QString& item) const;
    void click_button(const QString& text) const;

    Workbench& bench() const { return window->workbench(); }
    Player& player() const { return window->player(); }
    Playhead& playhead() const { return player().playhead(); }
    StandIn& stand_in() const { return window->stand_in(); }
    int64_t stores_of(int runner) const;
    /// In the window.
    QRect box_of(PaneKind kind) const;
};

} // namespace lw
