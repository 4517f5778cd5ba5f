#pragma once

#include "app/window/panes.h"
#include "engine/analysis/playback/cache_model.h"
#include "engine/lessons/lesson.h"

namespace lw {

class MainWindow;

/// Sets the window up as each lesson asks, and remembers how it was before the first.
class Staging : public QObject {
public:
    struct Before {
        /// Of the document. The path is empty if it had no file.
        QString path;
        QString name;
        Request request;
        SmallCache cache;
        PaneLayout::Arrangement arrangement = PaneLayout::Arrangement::Tuning;
    };

    explicit Staging(MainWindow& window);

    const Before& before() const { return before_; }
    /// The lesson's text is in the editor.
    void set_for(const Lesson& lesson);
    /// Takes back all that the lessons set, for another document.
    void strike();

private:
    void name_the_size(const LoweredResult& result);

    MainWindow& window_;
    Before before_;
    bool lacks_size_ = false;
};

/// Opens the document from before the lessons, with its size and inputs. Asks nothing.
void return_to(MainWindow& window, const Staging::Before& before);

// These take the names that a lesson's links use.
void show_named_pane(MainWindow& window, const QString& name);
void set_named_overlay(MainWindow& window, const QString& name);

} // namespace lw
