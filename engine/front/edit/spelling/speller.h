#pragma once

#include "engine/base/text_edit.h"
#include "engine/front/edit/script/script.h"
#include "engine/front/edit/spelling/phrase.h"

namespace lw::edit {

/// What could not be named at some place: a Func, or else a loop of a stage.
struct Unnamed {
    FuncId func;
    StageId stage;
    VarId var;
    std::string name;
};

/// Spells calls for one stage in the names that are in scope after a step, and declares the Vars that they make.
class Speller {
public:
    /// Whether to make do with `f.args()[0]` for a Var that is out of scope, and with a number for a width.
    enum class Manner : uint8_t { Plain, Anyhow };

    Speller(const Script& script, int step, Manner manner = Manner::Plain);

    /// The object of a statement that begins with this directive, such as `f.update(1)`.
    std::string subject(const StageName& stage, std::string_view directive);
    SpeltCalls calls(const StageName& stage, const Phrases& phrases);
    /// C++ for the target that is compiled for.
    std::optional<std::string> target() const;
    /// What has been spelt is of use only if this is empty.
    const std::optional<Unnamed>& unnamed() const { return unnamed_; }

    /// Adds the new Vars to the user's own declarations, and gives the statements for those that fit none.
    std::vector<std::string> declare(TextEdit& edit) const;
    bool declares() const;

private:
    struct NewVar {
        std::string wish;
        std::string identifier;
        front::Kind kind = front::Kind::Var;
        /// It is in scope already.
        bool exists = false;
    };

    std::string word(const Word& word, StageId stage);
    std::string func(FuncId id);
    std::string stage_text(StageId id);
    std::string loop(const Word& word);
    std::string loop_anyhow(StageId stage, VarId var);
    std::string new_var(const Word& word, StageId stage);
    bool is_free(const std::string& identifier, StageId stage) const;
    std::string width(const Word& word);
    std::string borrowed(const Word& word);
    std::string fail(Unnamed what);

    const Script& script_;
    const Pipeline& pipeline_;
    int step_;
    const Sight& sight_;
    Manner manner_;
    std::vector<NewVar> new_vars_;
    std::optional<Unnamed> unnamed_;
};

/// A name that the document does not use: `wish`, or that with a number.
std::string unused_identifier(const Text& text, std::string_view wish);

} // namespace lw::edit
