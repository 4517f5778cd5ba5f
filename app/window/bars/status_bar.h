#pragma once

#include "app/window/live_link.h"

#include <QWidget>

namespace lw {

/// Where the live loop is and what its steps took; at the right, the selection and the cursor.
class StatusBar : public QWidget {
public:
    explicit StatusBar(LiveLink& link);

    /// Such as "Compiling…" or "Up to date".
    const QString& state() const { return state_; }
    void set_selected(const QString& name);
    void set_cursor(int line, int column);
    /// At the right, such as "9 of 14 lessons done".
    void set_note(const QString& note);
    /// Stands in place of the live loop's state and figures, unless that has an error. An empty `position` ends it.
    void set_playback(const QString& position, const QStringList& keys);
    const QString& playback() const { return playback_; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    enum class Mood : uint8_t { Busy, Good, Bad };

    void set_state(Mood mood, const QString& state);
    void show_compiled(const CompiledResult& result);
    void show_measured(const MeasuredResult& result, const TargetFacts& target);
    void show_failure(const FailedResult& result);

    Mood mood_ = Mood::Busy;
    QString state_;
    QString lowering_;
    QString compiling_;
    QString timing_;
    QString sampling_;
    QString selected_;
    QString cursor_;
    QString note_;
    QString playback_;
    QStringList playback_keys_;
};

} // namespace lw
