#pragma once

#include "app/session/document/prompts.h"

#include <QString>
#include <QWidget>

namespace coalescope {

/// Puts the session's questions in dialogs. Their text is plain, whatever it holds.
class DialogPrompts final : public Prompts {
public:
    explicit DialogPrompts(QWidget* parent)
        : m_parent(parent)
    {
    }

    Answer ask(const QString& question, const QString& yes, const QString& no, const QString& later) override;
    Answer askToSave(const QString& question) override;
    QString askWhereToSave(const QString& title, const QString& suggestion) override;
    QString askWhich(const QString& question, const QStringList& choices) override;
    void showRefusal(const QString& what, const InputError& error) override;

private:
    /// The window that the user is in, which may be a tool of ours, such as the lesson builder.
    QWidget* owner() const;
    QWidget* m_parent;
};

} // namespace coalescope
