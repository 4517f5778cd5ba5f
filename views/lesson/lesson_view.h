#pragma once

#include <QWidget>

namespace lw {

class LessonView : public QWidget {};

} // namespace lw
