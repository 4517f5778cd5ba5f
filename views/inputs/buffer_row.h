#pragma once

#include "engine/live/results.h"
#include "views/inputs/row.h"

namespace lw::inputs {

class SourceCard;

/// Where an input buffer's values come from: the test picture, a file that is chosen or dropped here, or made data.
class BufferRow : public Row {
public:
    explicit BufferRow(const QString& name);

    void set(const Parameters::Buffer& buffer);
    void set_array(const SharedArray& array);

protected:
    void show_value(const QString& value) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dragLeaveEvent(QDragLeaveEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void pick_file();
    void make_data();

    Parameters::Buffer buffer_;
    QString binding_;
    /// What it holds without a binding.
    QString unbound_title_;
    std::weak_ptr<const Array> thumbnail_of_;
    SourceCard* card_;
};

} // namespace lw::inputs
