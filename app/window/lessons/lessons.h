#pragma once

#include "engine/lessons/lesson.h"

class QMenu;
class QString;

namespace lw {

class MainWindow;

/// Gives the window its lessons and its welcome. Their actions go into `menu`.
void add_lessons(QMenu& menu, MainWindow& window);

/// Opens the lessons that were read from a folder with that absolute path, at the one that the learner had come to.
void open_course(MainWindow& window, const QString& folder, std::vector<Lesson> lessons);
/// Shows the welcome, if the program has never stored any settings.
void welcome_newcomer(MainWindow& window);

} // namespace lw
