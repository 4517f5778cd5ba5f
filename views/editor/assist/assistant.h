#pragma once

#include "engine/front/assist/assist.h"
#include "views/editor/tracked_text.h"

#include <QObject>
#include <QRect>

#include <functional>

class QKeyEvent;

namespace lw {

class CodeEdit;
class CompletionList;
class HelpCard;

/// Puts completions and help over the source as it is typed. No key that types anything is taken from the source, and
/// Return chooses from the list only once the user has turned to it.
class Assistant : public QObject {
public:
    explicit Assistant(CodeEdit& edit);

    void set_facts(assist::Facts facts) { facts_ = std::move(facts); }
    /// Gives the text of the headers that the file includes, whose names are then known too.
    void set_headers(std::function<std::string()> headers) { headers_ = std::move(headers); }

    void complete();
    /// For the call round the cursor.
    void show_parameters();
    /// For the name and the problems at the cursor.
    void show_help();
    /// The same for those at a point of the viewport.
    void show_help_at(QPoint point);

    /// Takes a key that is meant for the list. Else it calls `edit`, and follows what that did.
    void handle_key(const QKeyEvent& key, const std::function<void()>& edit);

    const CompletionList& list() const { return *list_; }
    const HelpCard& card() const { return *card_; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    bool steer_list(const QKeyEvent& key);
    void accept();
    void offer(assist::Asked asked);
    void describe(int position);
    void dismiss();

    /// In the editor's coordinates: the range's part of the row on which it begins.
    QRect box_of(CodeRange range) const;
    /// The file's text with its headers before it. The two below count bytes of this.
    std::string text_with_headers();
    uint32_t offset_of(int position) const;
    CodeRange range_between(uint32_t begin, uint32_t end) const;

    CodeEdit& edit_;
    CompletionList* list_;
    HelpCard* card_;
    assist::Facts facts_;
    std::function<std::string()> headers_;
    uint32_t header_bytes_ = 0;
    assist::Asked asked_ = assist::Asked::ByTyping;
    /// What a choice replaces.
    CodeRange word_;
    bool list_has_attention_ = false;
    bool card_follows_call_ = false;
    /// The card that the pointer called up goes when the pointer leaves this.
    QRect hovered_;
};

} // namespace lw
