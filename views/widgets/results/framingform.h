#pragma once

#include "model/scenario/scenario.h"

#include <QString>
#include <QWidget>

#include <string>
#include <vector>

class QComboBox;
class QLineEdit;
class QVBoxLayout;

namespace coalescope {

/// A figure's notes, the titles of its panes, its range and its axis.
class FramingForm : public QWidget {
    Q_OBJECT

public:
    explicit FramingForm(Scenario scenario, QWidget* parent = nullptr);

    /// The scenario as the form has it. A note without words is left out. Throws InputError.
    Scenario framed() const;
    /// Gives the keyboard to its text.
    void addNote(const CalloutTarget& target);

signals:
    void edited();

private:
    struct NoteRow {
        QWidget* row;
        QLineEdit* target;
        QLineEdit* text;
    };

    void addRow(const Callout& callout);
    QLineEdit* makeField(const QString& name, const std::string& text, const QString& placeholder);

    Scenario m_scenario;
    QVBoxLayout* m_noteList;
    std::vector<NoteRow> m_notes;
    std::vector<QLineEdit*> m_labels;
    QLineEdit* m_lanes;
    QLineEdit* m_addresses;
    QComboBox* m_axis;
};

} // namespace coalescope
