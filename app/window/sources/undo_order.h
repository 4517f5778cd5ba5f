#pragma once

#include <QObject>

#include <map>
#include <vector>

namespace lw {

class CodeEdit;
class SourceTabs;

/// Each file has its own undo stack. But gestures edit now one and now another, so from outside the editors, undo and
/// redo go through all files in the order of their edits.
class UndoOrder : public QObject {
public:
    explicit UndoOrder(SourceTabs& tabs);

    bool can_undo() const { return next(Way::Back) != nullptr; }
    bool can_redo() const { return next(Way::Forward) != nullptr; }
    /// These bring the file forward.
    void undo();
    void redo();

private:
    enum class Way : uint8_t { Back, Forward };

    CodeEdit* next(Way way) const;

    SourceTabs& tabs_;
    /// When each item of an editor's undo stack was made.
    std::map<const CodeEdit*, std::vector<int64_t>> times_;
    int64_t now_ = 0;
};

} // namespace lw
