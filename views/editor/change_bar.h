#pragma once

#include <QWidget>

namespace lw {

/// Asks what is to become of unsaved text whose file another program has changed. It starts hidden.
class ChangeBar : public QWidget {
    Q_OBJECT

public:
    ChangeBar();

signals:
    void answered(bool takes_the_files_text);

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace lw
