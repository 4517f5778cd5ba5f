#pragma once

#include <QWidget>

#include <memory>

namespace lw {

class Playhead;
class Selection;

/// The story of the chosen cell, with links to the stores and cells that it names.
class CellView : public QWidget {
public:
    explicit CellView(Selection& selection);
    ~CellView() override;

    void set_playhead(Playhead& playhead);
    /// All that it shows, as plain text.
    QString text() const;

protected:
    void changeEvent(QEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    class Parts;

    std::unique_ptr<Parts> parts_;
};

} // namespace lw
