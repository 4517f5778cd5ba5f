#pragma once

#include "engine/live/results.h"

#include <QDialog>

class QButtonGroup;
class QFormLayout;
class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace lw::inputs {

/// Asks how to make an input's data without a file: as noise in a range, from typed values, or as the test picture.
class DataMaker : public QDialog {
public:
    /// It opens on the buffer's binding, if that is of such a kind.
    DataMaker(Parameters::Buffer buffer, QWidget* parent);

    /// What the fields say, spelt as on the command line.
    QString binding() const;
    /// Stays open, and says why, if the fields do not suit the input.
    void accept() override;

private:
    enum Kind : uint8_t { Noise, Values, Picture };

    QLayout* make_kinds();
    QLayout* make_range();
    void start_from(const QString& binding);
    void show_kind();
    /// Throws DataError.
    void check_fields() const;

    Parameters::Buffer buffer_;
    QButtonGroup* kinds_;
    QFormLayout* form_;
    QLineEdit* size_;
    QLineEdit* low_;
    QLineEdit* high_;
    QLayout* range_;
    QPlainTextEdit* values_;
    QLabel* hint_;
};

} // namespace lw::inputs
