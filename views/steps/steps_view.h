#pragma once

#include <QWidget>

namespace lw {

class StepsView : public QWidget {};

} // namespace lw
