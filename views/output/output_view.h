#pragma once

#include <QPlainTextEdit>

namespace lw {

/// What a document prints, as plain text. A line in square brackets is a remark of ours, and is muted.
class OutputView : public QPlainTextEdit {
public:
    OutputView();

    /// The view stays where it is, or at the end if it was there.
    void set_text(const QString& text);

protected:
    void changeEvent(QEvent* event) override;

private:
    void mute_remarks();
};

} // namespace lw
