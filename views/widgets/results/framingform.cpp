#include "views/widgets/results/framingform.h"

#include "model/support/error.h"
#include "views/controls/controls.h"
#include "views/scene/qttext.h"
#include "views/scene/theme.h"

#include <QComboBox>
#include <QFormLayout>
#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QVBoxLayout>

#include <optional>
#include <utility>

namespace coalescope {

namespace {

std::optional<NumberRange> rangeIn(const QLineEdit* field)
{
    if (field->text().trimmed().isEmpty())
        return std::nullopt;
    return parseNumberRange(field->text().toStdString());
}

} // namespace

FramingForm::FramingForm(Scenario scenario, QWidget* parent)
    : QWidget(parent)
    , m_scenario(std::move(scenario))
    , m_noteList(new QVBoxLayout)
    , m_lanes(
          makeField("Lanes drawn", m_scenario.framing.lanes ? m_scenario.framing.lanes->text() : "", "all; or 0..7"))
    , m_addresses(makeField("Addresses drawn", m_scenario.framing.addresses ? m_scenario.framing.addresses->text() : "",
                            "all; or 96..159"))
    , m_axis(makeCombo("Axis", {"Bytes", "Elements"}))
{
    QFormLayout* form = makeForm();
    for (const std::string* label :
         m_scenario.comparison.empty() ? std::vector<std::string*>() : paneLabelsOf(m_scenario)) {
        const QString name = QString("Pane %1").arg(m_labels.size() + 1);
        form->addRow(name, m_labels.emplace_back(makeField("Title of " + name.toLower(), *label, "its title")));
    }
    form->addRow("Lanes", m_lanes);
    form->addRow("Addresses", m_addresses);
    form->addRow("Axis", m_axis);
    m_axis->setCurrentIndex(m_scenario.framing.countsElements);

    QLabel* hint = makeParagraph("Notes hint", "note");
    hint->setText("Click a lane, bank, transaction or element in the preview to put a note on it.");
    QPushButton* add = makeButton("Add a note");
    add->setAutoDefault(false);
    QVBoxLayout* column = makeColumn(this);
    column->addLayout(form);
    column->addWidget(hint);
    column->addLayout(m_noteList);
    column->addLayout(makeRow({add, nullptr}));
    column->addStretch();
    for (const Callout& callout : m_scenario.framing.callouts)
        addRow(callout);

    connect(add, &QPushButton::clicked, this, [this] { addNote({}); });
    connect(m_axis, &QComboBox::activated, this, &FramingForm::edited);
}

QLineEdit* FramingForm::makeField(const QString& name, const std::string& text, const QString& placeholder)
{
    auto* field = named(new QLineEdit(qt(text)), name);
    field->setPlaceholderText(placeholder);
    connect(field, &QLineEdit::textEdited, this, &FramingForm::edited);
    return field;
}

void FramingForm::addRow(const Callout& callout)
{
    const NoteRow note{new QWidget, makeField("Note target", callout.target.text(), "lane:3"),
                       makeField("Note text", callout.text, "its words")};
    QPushButton* remove = named(makeButton("×", "Remove this note"), "Remove note");
    remove->setAutoDefault(false);
    remove->setProperty("role", "tab");
    QHBoxLayout* row = makeRow({note.target, note.text, remove}, note.row);
    row->setStretch(0, 2);
    row->setStretch(1, 3);
    m_noteList->addWidget(note.row);
    m_notes.push_back(note);
    connect(remove, &QPushButton::clicked, this, [this, gone = note.row] {
        std::erase_if(m_notes, [&](const NoteRow& each) { return each.row == gone; });
        gone->hide();
        gone->deleteLater();
        emit edited();
    });
}

void FramingForm::addNote(const CalloutTarget& target)
{
    addRow({target, "note"});
    m_notes.back().row->show();
    m_notes.back().text->setFocus();
    m_notes.back().text->selectAll();
    emit edited();
}

Scenario FramingForm::framed() const
{
    Scenario scenario = m_scenario;
    scenario.framing = {{}, rangeIn(m_lanes), rangeIn(m_addresses), m_axis->currentIndex() == 1};
    for (const NoteRow& note : m_notes) {
        if (note.text->text().trimmed().isEmpty())
            continue;
        const CalloutTarget target = parseCalloutTarget(note.target->text().toStdString());
        scenario.framing.add({target, note.text->text().toStdString()});
    }
    for (std::size_t pane = 0; pane < m_labels.size(); ++pane)
        *paneLabelsOf(scenario)[pane] = m_labels[pane]->text().toStdString();
    return scenario;
}

} // namespace coalescope
