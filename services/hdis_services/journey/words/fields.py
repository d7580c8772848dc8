"""Everything that a buyer can enter about a property. The flags, the forms and the files are all made from these."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

Kind = Literal[
    "text", "lines", "money", "percent", "number", "whole", "rooms", "area", "date", "moment", "yes", "choice"
]
MOST_DOLLARS = 1_000_000_000


class Field(NamedTuple):
    key: str
    label: str
    kind: Kind
    hint: str = ""
    least: float = 0
    most: float = MOST_DOLLARS
    needed: bool = False
    choices: Mapping[str, str] | None = None

    @property
    def flag(self) -> str:
        return {"home_type": "--type", "id": "--sale-id"}.get(self.key, f"--{self.key.replace('_', '-')}")


HOME_KINDS = {
    "condo": "Condo apartment",
    "condo_townhouse": "Condo townhouse",
    "row": "Freehold townhouse",
    "semi": "Semi-detached house",
    "detached": "Detached house",
}
SEVERITIES = {"minor": "Minor", "major": "Major", "safety": "A safety hazard", "deal_breaker": "A deal-breaker"}

PRICE = Field("price", "Price", "money", "What you would pay, or have agreed to", least=10_000, needed=True)
ASKING = Field("asking_price", "Asking price", "money", least=10_000)
ADDRESS = Field("address", "Address", "text", "It stays on this computer")
PLACE = Field("place", "Place", "text", "A municipality or a Toronto district. It decides the City's transfer tax")
KIND = Field("home_type", "Kind of home", "choice", choices=HOME_KINDS)
FEATURES = (
    Field("floor_area", "Floor area", "area", "Square feet, or a range such as 700-799", 100, 100_000),
    Field("lot_area", "Lot area", "area", "Square feet, or 25 x 120", 100),
    Field("bedrooms", "Bedrooms", "rooms", "2+1 is two and a den", most=50),
    Field("bathrooms", "Bathrooms", "rooms", most=50),
    Field("parking", "Parking spaces", "number", most=50),
    Field("year_built", "Year built", "whole", least=1700, most=2100),
)
# Only a large file of sales has use for these, so only the terminal offers them.
LOCATION = (
    Field("segment", "Class", "choice", choices={name: name for name in ("condo", "townhouse", "freehold")}),
    Field("latitude", "Latitude", "number", least=-90, most=90),
    Field("longitude", "Longitude", "number", least=-180, most=180),
    Field("id", "Its id in the file of sales", "text"),
)
LISTING = (
    ADDRESS,
    PLACE,
    KIND,
    ASKING,
    Field("property_tax", "Property tax", "money", "A year, from the listing", most=1_000_000),
    Field("condo_fee", "Condo fee", "money", "A month", most=100_000),
    *FEATURES,
    Field("notes", "Notes", "lines"),
)
AGREEMENT = (
    PRICE,
    Field("accepted", "Offer accepted", "moment", "A day to come will do, to plan"),
    Field("financing_days", "Financing condition", "whole", "Business days; 0 for none", most=90),
    Field("inspection_days", "Inspection condition", "whole", "Business days; 0 for none", most=90),
    Field("status_days", "Status certificate condition", "whole", "Business days, for a condo; 0 for none", most=90),
    Field("closing", "Closing day", "date"),
    Field("deposit", "Deposit", "money", "Usually about a twentieth of the price"),
    Field("credit", "Credit from the seller", "money", "Agreed after the inspection, say"),
    Field("tax_paid", "Property tax the seller has paid", "money", "For the year of closing", most=1_000_000),
)
BORROWING = (
    Field("down_payment", "Down payment", "money", "For this home, if not as in your numbers"),
    Field("mortgage_rate", "Mortgage rate", "percent", "Percent; used until there is a quote", most=30),
    Field("prime", "Prime rate", "percent", "Percent; needed for a variable quote", most=30),
)
OWN_DATES = (
    Field("deposit_due", "Deposit due", "moment"),
    Field("financing_due", "Financing condition ends", "moment"),
    Field("inspection_due", "Inspection condition ends", "moment"),
    Field("status_certificate_due", "Status certificate condition ends", "moment"),
    Field("requisition_due", "Requisition date", "moment"),
    Field("insurance_due", "Insurance binder due", "moment"),
)
CHOSEN = (Field("lender", "The lender you chose", "text"), Field("insurer", "The insurer you chose", "text"))
DETAILS = (*AGREEMENT, *LISTING, *BORROWING, *OWN_DATES, *CHOSEN, *LOCATION)
HOME = (ADDRESS, PLACE, KIND, *FEATURES, ASKING)

SALE = (
    Field("date", "Day it sold", "date", needed=True),
    PRICE._replace(label="Sold price", hint=""),
    ADDRESS._replace(hint=""),
    *FEATURES,
)
INSURANCE = (
    Field("insurer", "Insurer", "text", needed=True),
    Field("premium", "Premium", "money", "A year, with tax", least=1, most=1_000_000, needed=True),
    Field("deductible", "Deductible", "money"),
    Field("liability", "Liability limit", "money"),
    Field("contents", "Contents limit", "money"),
    Field("sewer_backup", "Sewer back-up", "yes"),
    Field("overland_water", "Overland water", "yes"),
)
HOUSE_COVER = (
    Field("rebuild_limit", "Rebuild limit", "money"),
    Field("guaranteed_replacement", "Guaranteed replacement", "yes"),
)
CONDO_COVER = (
    Field("improvements", "Improvements limit", "money"),
    Field("loss_assessment", "Loss assessment limit", "money"),
    Field("deductible_assessment", "Deductible assessment limit", "money"),
)
COVER = (*INSURANCE, *HOUSE_COVER, *CONDO_COVER)
FINDING = (
    Field("what", "What was found", "text", needed=True),
    Field("severity", "How serious", "choice", choices=SEVERITIES, needed=True),
    Field("low", "Cost to mend, from", "money", "Left empty, common repairs get a rough range"),
    Field("high", "Cost to mend, to", "money"),
)
CERTIFICATE = (
    Field("arrears", "Fees the seller owes", "money", "0 for none"),
    Field("special_assessment", "Special assessment on this unit", "money", "0 for none"),
    Field("fee_rise", "Coming rise in the fee", "percent", "Percent; 0 for none", most=500),
    Field("building_deductible", "Deductible a by-law passes to owners", "money", "0 for none"),
    Field("reserve_short", "Reserve fund short of its study", "yes"),
    Field("study_outdated", "Study over three years old", "yes"),
    Field("lawsuits", "Lawsuits", "yes"),
    Field("kitec", "Kitec plumbing", "yes"),
)
LABELS = {field.key: field.label for field in (*CERTIFICATE, *COVER, *DETAILS)}
