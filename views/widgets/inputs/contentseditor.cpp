#include "views/widgets/inputs/contentseditor.h"

#include "model/program/ir/kernel.h"
#include "model/scenario/arraycontents.h"
#include "model/text/wording.h"
#include "views/controls/controls.h"

namespace coalescope {
namespace {

/// By the combo's index: unknown, then the kinds of ArrayContents.
constexpr std::array contentsPrefixes{"", "", "random:", "list:"};
constexpr std::array contentsSamples{"", "i", "0..255:1", "0, 1, 2, 3"};
constexpr std::array contentsTips{"", "A C expression of the element's index, i", "Lowest..highest:seed",
                                  "Values, with commas or spaces"};

} // namespace

class ContentsEditor::Row : public QWidget {
public:
    Row(ContentsEditor& owner, const std::string& name)
        : m_kind(makeCombo(qt(name) + " contents", {"Unknown", "Formula", "Random", "List"}))
        , m_text(named(new QLineEdit, qt(name) + " values"))
    {
        makeRow({m_kind, m_text}, this);
        m_text->setFont(fontOf(type::code));
        m_text->setMaxLength(1 << 24);
        const auto commit = [this, &owner, name] {
            try {
                const auto kind = static_cast<std::size_t>(m_kind->currentIndex());
                const auto contents = kind
                    ? std::optional(parseArrayContents(contentsPrefixes.at(kind) + m_text->text().toStdString()))
                    : std::nullopt;
                showText(owner.m_error, {});
                emit owner.edited({"Set contents of " + qt(name), [name, contents](Scenario& scenario) {
                                       if (contents)
                                           scenario.input.options().contents[name] = *contents;
                                       else
                                           scenario.input.options().contents.erase(name);
                                   }});
            } catch (const InputError& error) {
                showText(owner.m_error, qt(name + ": " + error.cause() + '.'));
            }
        };
        connect(m_text, &QLineEdit::editingFinished, this, commit);
        connect(m_kind, &QComboBox::activated, this, [this, commit](int kind) {
            m_text->setText(contentsSamples.at(static_cast<std::size_t>(kind)));
            commit();
        });
    }

    void setContents(const ArrayContents* contents)
    {
        const std::size_t kind = contents ? static_cast<std::size_t>(contents->kind) + 1 : 0;
        m_kind->setCurrentIndex(static_cast<int>(kind));
        m_text->setEnabled(contents);
        m_text->setToolTip(contentsTips.at(kind));
        if (!m_text->hasFocus() || !m_text->isModified())
            m_text->setText(contents ? qt(arrayContentsText(*contents)).mid(QString(contentsPrefixes.at(kind)).size())
                                     : QString());
    }

private:
    QComboBox* m_kind;
    QLineEdit* m_text;
};

ContentsEditor::ContentsEditor(QWidget* parent)
    : QWidget(parent)
    , m_form(makeForm())
    , m_error(makeParagraph("Contents error", "error"))
{
    QVBoxLayout* column = makeColumn(this);
    column->addWidget(makeLabel("Contents that steer accesses", "section"));
    column->addLayout(m_form);
    column->addWidget(m_error);
    m_error->hide();
    hide();
}

void ContentsEditor::setArrays(const std::vector<ArrayInfo>& arrays,
                               const std::map<std::string, ArrayContents>& contents)
{
    std::vector<std::string> names;
    for (const ArrayInfo& array : arrays) {
        if ((array.steersAccesses || contents.contains(array.name))
            && std::find(names.begin(), names.end(), array.name) == names.end())
            names.push_back(array.name);
    }
    if (std::exchange(m_names, names) != names) {
        clearLayout(m_form);
        m_rows.clear();
        for (const std::string& name : names) {
            QLabel* label = makeLabel(elided(qt(name), type::code, metrics::inputPanelWidth / 3.0));
            label->setFont(fontOf(type::code));
            m_rows.push_back(new Row(*this, name));
            m_form->addRow(label, m_rows.back());
        }
        keepTabOrder(this);
    }
    for (std::size_t i = 0; i < names.size(); ++i)
        m_rows[i]->setContents(contents.contains(names[i]) ? &contents.at(names[i]) : nullptr);
    setVisible(!names.empty());
}

} // namespace coalescope
