#pragma once

#include <QWidget>

class QButtonGroup;

namespace lw {

/// A few choices in a row, of which one holds. It is one stop for Tab, and the arrow keys choose.
class Segments : public QWidget {
    Q_OBJECT

public:
    /// `name` is its accessible name.
    Segments(const QString& name, int height);

    /// The first is chosen. An id is not negative.
    void add(int id, const QString& text, const QString& tooltip = {});
    int current() const;
    /// It sends no signal.
    void set_current(int id);
    /// As the user does.
    void choose(int id);

signals:
    void chosen(int id);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    QButtonGroup* buttons_;
};

} // namespace lw
