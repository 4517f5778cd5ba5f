#pragma once

#include "app/window/legwork.h"
#include "app/window/playback/lineup.h"
#include "views/playback/playhead.h"

namespace lw {

class MainWindow;

/// Owns the Playhead, and gives it a playback of the text after each edit, while a pane that shows one is in sight.
/// Another document resets the options and ends the race.
class Player : public QObject {
    Q_OBJECT

public:
    explicit Player(MainWindow& window);

    Playhead& playhead() { return playhead_; }

    /// Those that give what is played, so factors that were scaled of necessity count.
    PlaybackOptions options() const;
    void set_options(const PlaybackOptions& options);
    /// The same, and remembers it for the document. An empty one is chosen to suit the pipeline.
    void choose_size(const Shape& size);
    /// From now on they are scaled only if this says so.
    void choose_scaling(bool scales_factors);

    /// Plays another text of the same document beside it, at the same size.
    void race(const QString& title, const QString& text);
    void race(const QString& title, RivalOf rival_of);
    void end_race();
    bool is_racing() const { return static_cast<bool>(rival_of_); }
    const QString& rival_title() const { return rival_title_; }

    /// From the start, as soon as the playback of the text as it now stands is there.
    void play_when_ready();
    /// Whether `lineup` is of the latest request and options.
    bool is_current() const { return !is_due_ && !legwork_.is_running(); }
    /// The latest, which may have a problem and no replay. The Playhead keeps the one before while the text is broken.
    const Lineup& lineup() const { return lineup_; }
    /// Null until the first has come.
    const std::shared_ptr<const Playback>& latest() const { return lineup_.own; }

signals:
    /// The options or the race are others.
    void options_changed();
    /// `lineup` is no longer current.
    void outdated();
    /// It is again, or another document has none yet.
    void arrived();

private:
    void begin_document();
    void follow_request();
    void change();
    void outdate();
    void start_if_in_sight();
    void take(Lineup lineup);
    void play_if_wanted();
    QString document_key() const;

    MainWindow& window_;
    Playhead playhead_;
    PlaybackOptions options_;
    bool may_scale_ = true;
    QString rival_title_;
    RivalOf rival_of_;
    /// The latest that the live loop was given, and whether it was to be timed.
    Request request_;
    bool was_timed_ = true;
    bool is_due_ = false;
    bool wants_to_play_ = false;
    Lineup lineup_;
    Legwork legwork_;
};

} // namespace lw
