from django import forms

from authoring.selectors import visible_tasks
from authoring.validation.variants import with_variants
from core.forms import PlainForm, cleaned
from core.models import Project, User
from core.versions import Values, labelled
from goldsmith_runtime.agent.setup import MAX_STEPS, Setup
from goldsmith_runtime.errors import UserError
from verification.difficulty_filter.sortings import rule_of
from verification.models import Model
from verification.reports.wording import FAULTS, PLANS, TOOLS
from verification.trials.examiners import named_by, with_examiners
from verification.trials.order import MAX_K, Order
from verification.trials.selectors import TASK_CHOICES, budget_of, chosen_tasks, offered_models
from verification.trials.services import MAX_BUDGET


def _models() -> "forms.ModelMultipleChoiceField[Model]":
    return forms.ModelMultipleChoiceField(
        offered_models(),
        widget=forms.CheckboxSelectMultiple(attrs={"class": "form-check-input"}),
        error_messages={"required": "Choose at least one."},
    )


def _examiner(label: str, empty: str = "Nobody is named") -> "forms.ModelChoiceField[Model]":
    return forms.ModelChoiceField(offered_models(), required=False, empty_label=empty, label=label)


def _k() -> forms.IntegerField:
    return forms.IntegerField(min_value=1, max_value=MAX_K, initial=4, label="Trials of a task by each model")


class StartForm(PlainForm):
    task = forms.IntegerField(required=False)  # Sent from one task's page.
    tasks = forms.ChoiceField(choices=list(TASK_CHOICES.items()), required=False)
    models = _models()
    k = _k()
    variants = forms.BooleanField(required=False, label="Also try the variants")
    tools = forms.ChoiceField(choices=list(TOOLS.items()), label="Tools on offer")
    plan = forms.ChoiceField(choices=list(PLANS.items()), label="Help that it gets")
    fault = forms.ChoiceField(choices=list(FAULTS.items()), label="Trouble that it meets")
    single_request = forms.BooleanField(required=False, label="No conversation: tell it the user’s facts at once")
    judge_prose = forms.BooleanField(
        required=False,
        initial=True,
        label="Let the judge decide what rules cannot",
        help_text="Without it, such a trial neither passes nor fails.",
    )
    max_steps = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MAX_STEPS,
        label="Most steps",
        help_text="If empty, 50 or twice the gold. Running out is a fail.",
    )
    planner = _examiner("Who writes the plan", "The model on trial")
    # Only the API sends these two. The page leaves them to the project.
    simulator = _examiner("Who plays the user")
    judge = _examiner("Who judges")

    def order(self, user: User, project: Project) -> Order:
        data = cleaned(self)
        visible = visible_tasks(user, project)
        tasks = list(visible.filter(pk=data["task"])) if data["task"] else chosen_tasks(visible, data["tasks"])
        if not tasks:
            raise UserError("The project has no such task.")
        setup = Setup(**{name: data[name] for name in Setup.__dataclass_fields__})
        helpers = (data[part] for part in ("simulator", "judge", "planner"))
        specs = [task.spec for task in tasks]
        specs = with_variants(project, specs) if data["variants"] else specs
        return with_examiners(project, Order(specs, list(data["models"]), data["k"], setup, *helpers))


def start_form() -> StartForm | None:
    """Return the form that starts trials, or None when there is no model to try."""
    first = offered_models().first()
    return StartForm(initial={"models": [first]}) if first else None


class RuleForm(PlainForm):
    models = _models()
    k = _k()
    hard_below = forms.IntegerField(min_value=0, max_value=100, initial=20, label="Hard below this pass rate (%)")
    easy_above = forms.IntegerField(min_value=0, max_value=100, initial=80, label="Too easy above this pass rate (%)")


class ExaminersForm(PlainForm):
    judge = _examiner("Who judges")
    simulator = _examiner("Who plays the user")


class BudgetForm(PlainForm):
    dollars = forms.DecimalField(
        required=False,
        min_value=0,
        max_value=MAX_BUDGET,
        decimal_places=2,
        label="Budget in US dollars",
        help_text="For all of this project’s trials and judging, past ones included. Leave it empty for no limit.",
    )


def rule_values(project: Project) -> Values:
    """Return the values that the filter's form shows, which are its defaults while the filter is off."""
    form, rule = RuleForm(), rule_of(project)
    stored = {**vars(rule), "models": list(rule.agents.all())} if rule else {}
    values = {name: stored.get(name, field.initial) for name, field in form.fields.items()}
    return {"The filter": rule is not None, **labelled(form, values)}


def examiner_values(project: Project) -> Values:
    named = named_by(project)
    return labelled(ExaminersForm(), {"judge": named.judge, "simulator": named.simulator})


def budget_values(project: Project) -> Values:
    dollars = budget_of(project)
    return labelled(BudgetForm(), {"dollars": None if dollars is None else round(dollars, 2)})
