"""Which packages the training fonts and words come from."""

# Google Fonts families by group, as npm's `@expo-google-fonts/<family>`: whole TTF files.
EXPO_FONTS = {
    "plain": """
        abhaya-libre afacad albert-sans alegreya antonio anton archivo archivo-black asap assistant
        atkinson-hyperlegible bai-jamjuree barlow barlow-condensed barlow-semi-condensed be-vietnam-pro besley bitter
        blinker bodoni-moda bricolage-grotesque cabin cambo cardo crimson-pro crimson-text darker-grotesque dm-sans
        dm-serif-display domine eb-garamond epilogue exo-2 figtree fira-sans frank-ruhl-libre gabarito geist
        hanken-grotesk heebo hind ibm-plex-sans ibm-plex-serif inria-serif instrument-sans instrument-serif inter
        inter-tight josefin-sans jost kanit karla league-gothic league-spartan lexend libre-baskerville
        libre-caslon-text libre-franklin literata lora manrope maven-pro merriweather-sans montserrat mulish
        newsreader noto-sans noto-serif nunito nunito-sans onest oswald outfit overpass oxygen
        playfair-display plus-jakarta-sans poppins prompt pt-sans pt-sans-narrow pt-serif public-sans questrial
        quicksand rajdhani raleway red-hat-display roboto roboto-condensed roboto-slab rubik saira sarabun
        schibsted-grotesk sen sora sorts-mill-goudy source-sans-3 source-serif-4 space-grotesk spectral teko
        tenor-sans titillium-web ubuntu urbanist varela-round work-sans young-serif zilla-slab
    """,
    "mono": """
        anonymous-pro azeret-mono chivo-mono courier-prime dm-mono fira-code fragment-mono geist-mono ibm-plex-mono
        inconsolata jersey-10 jersey-15 jetbrains-mono martian-mono overpass-mono press-start-2p pt-mono roboto-mono
        share-tech-mono silkscreen source-code-pro space-mono special-elite vt323
    """,
    "display": """
        abril-fatface amatic-sc audiowide baloo-2 bangers bebas-neue bubblegum-sans bungee
        carter-one chakra-petch chewy cinzel comfortaa cormorant-garamond creepster finger-paint fraunces fredoka
        im-fell-english-sc jura lilita-one luckiest-guy madimi-one montserrat-alternates orbitron oxanium
        righteous rubik-mono-one russo-one rye sour-gummy syne unbounded
    """,
    "script": """
        caveat comic-neue dancing-script gloria-hallelujah gochi-hand indie-flower kalam
        lobster marck-script oleo-script pacifico patrick-hand permanent-marker playpen-sans satisfy
        schoolbell shadows-into-light shantell-sans
    """,
}

# Further families, as npm's `@fontsource/<family>`. These come split by script; only the Latin-1 part is taken.
FONTSOURCE_FONTS = {
    "plain": """
        abeezee abel actor adamina aileron alata alegreya-sans aleo alice alumni-sans archivo-narrow arsenal arvo
        asap-condensed average-sans b612 belleza brawler bree-serif cal-sans cantarell catamaran chivo clear-sans
        commissioner cooper-hewitt didact-gothic dosis encode-sans encode-sans-condensed encode-sans-semi-expanded
        familjen-grotesk faustina fira-sans-extra-condensed fjalla-one gelasio gentium-book-basic golos-text
        ibm-plex-sans-condensed inder khand kumbh-sans libre-caslon-condensed lustria marcellus metropolis
        mona-sans monda old-standard-tt open-sauce-sans ovo patua-one play prata quattrocento rokkitt rufina
        saira-condensed saira-extra-condensed sanchez share-tech signika slabo-27px sofia-sans
        special-gothic-expanded-one stix-two-text ubuntu-condensed unna varela volkhov vollkorn yanone-kaffeesatz
        zalando-sans-expanded
    """,
    "mono": """
        b612-mono comic-mono dotgothic16 doto fira-mono kode-mono lekton pixelify-sans red-hat-mono reddit-mono
        sometype-mono spline-sans-mono ubuntu-mono victor-mono
    """,
    "display": """
        aboreto acme aldrich alfa-slab-one allan amaranth anybody black-ops-one bowlby-one-sc cabin-sketch calistoga
        caprasimo changa-one coiny cormorant-sc days-one fredericka-the-great germania-one gloock goldman graduate
        grandstander iceland im-fell-english jockey-one krona-one londrina-solid medievalsharp mouse-memoirs norwester
        nova-square passion-one paytone-one philosopher poiret-one quantico rammetto-one rowdies
        saira-stencil-one sansita shrikhand sigmar-one sniglet spicy-rice staatliches suez-one syncopate titan-one
        tomorrow yeseva-one zen-dots
    """,
    "script": """
        architects-daughter bad-script balsamiq-sans berkshire-swash caveat-brush comic-relief cookie courgette
        damion delius grand-hotel handlee itim kaushan-script knewave lemonada lobster-two neucha
        rochester short-stack sriracha yellowtail
    """,
}

# Debian's fonts, as (group, family, package, the files' names without suffix). `{}` stands for each listed ending.
_STYLES = "Regular Bold Italic BoldItalic"
_GYRE = "regular bold italic bolditalic"
DEBIAN_FONTS = [
    ("plain", "accanthis", "fonts-adf-accanthis", "AccanthisADFStd-{}", "Regular Bold Italic"),
    ("plain", "allerta", "fonts-allerta", "allerta_{}", "medium"),
    ("plain", "baskervald", "fonts-adf-baskervald", "Baskervald{}", "ADFStd ADFStd-Bold ADFStd-Heavy ADFStd-Italic"),
    ("plain", "berenis", "fonts-adf-berenis", "BerenisADFPro-{}", "Regular Bold Italic"),
    ("plain", "biolinum", "fonts-linuxlibertine", "LinBiolinum_{}", "R RB RI"),
    ("plain", "caladea", "fonts-crosextra-caladea", "Caladea-{}", "Regular Bold Italic"),
    ("plain", "carlito", "fonts-crosextra-carlito", "Carlito-{}", _STYLES),
    ("plain", "century-catalogue", "fonts-century-catalogue", "Century-{}", "Catalogue"),
    ("plain", "charis", "fonts-sil-charis", "CharisSIL-{}", "Regular Bold Italic"),
    ("plain", "cmu-sans", "fonts-cmu", "cmun{}", "ss sx ssdc"),
    ("plain", "cmu-serif", "fonts-cmu", "cmun{}", "rm bx ti"),
    ("plain", "dejavu-sans", "fonts-dejavu-core", "DejaVu{}", "Sans Sans-Bold"),
    (
        "plain",
        "dejavu-sans-condensed",
        "fonts-dejavu-extra",
        "DejaVuSans{}",
        "Condensed Condensed-Bold Condensed-Oblique Condensed-BoldOblique",
    ),
    ("plain", "dejavu-serif", "fonts-dejavu-core", "DejaVu{}", "Serif Serif-Bold"),
    ("plain", "free-sans", "fonts-freefont-ttf", "Free{}", "Sans SansBold SansOblique SansBoldOblique"),
    ("plain", "free-serif", "fonts-freefont-ttf", "Free{}", "Serif SerifBold"),
    ("plain", "gillius", "fonts-adf-gillius", "GilliusADF-{}", "Regular Bold Italic BoldItalic Cond BoldCond"),
    ("plain", "gillius-2", "fonts-adf-gillius", "GilliusADFNo2-{}", "Regular Bold Italic BoldCond"),
    ("plain", "go", "fonts-go", "Go-{}", "Regular Bold"),
    ("plain", "ikarius", "fonts-adf-ikarius", "IkariusADFStd-{}", "Regular Bold"),
    ("plain", "lato", "fonts-lato", "Lato-{}", "Regular Bold Black Light Italic"),
    ("plain", "liberation-sans", "fonts-liberation2", "LiberationSans-{}", _STYLES),
    ("plain", "liberation-sans-narrow", "fonts-liberation", "LiberationSansNarrow-{}", _STYLES),
    ("plain", "liberation-serif", "fonts-liberation2", "LiberationSerif-{}", _STYLES),
    ("plain", "libertine", "fonts-linuxlibertine", "LinLibertine_{}", "R RB RI"),
    ("plain", "nimbus-roman", "fonts-urw-base35", "NimbusRoman-{}", _STYLES),
    ("plain", "nimbus-sans", "fonts-urw-base35", "NimbusSans-{}", _STYLES),
    ("plain", "nimbus-sans-narrow", "fonts-urw-base35", "NimbusSansNarrow-{}", "Regular Bold Oblique BoldOblique"),
    ("plain", "open-sans", "fonts-open-sans", "OpenSans-{}", "Regular Bold ExtraBold Semibold Italic CondBold"),
    ("plain", "osifont", "fonts-osifont", "{}", "osifont"),
    ("plain", "osp-din", "fonts-opendin", "{}", "OSP-DIN"),
    ("plain", "roadgeek", "fonts-roadgeek", "RG2014{}", "B C D E EM F"),
    ("plain", "romande", "fonts-adf-romande", "RomandeADFStd-{}", "Regular DemiBold"),
    ("plain", "routed-gothic", "fonts-routed-gothic", "routed-{}", "gothic gothic-narrow gothic-wide"),
    ("plain", "switzera", "fonts-adf-switzera", "SwitzeraADF-{}", "Regular Bold ExtraBold BoldCond BoldExt Light"),
    ("plain", "tex-gyre-adventor", "fonts-texgyre", "texgyreadventor-{}", _GYRE),
    ("plain", "tex-gyre-bonum", "fonts-texgyre", "texgyrebonum-{}", _GYRE),
    ("plain", "tex-gyre-heros", "fonts-texgyre", "texgyreheros-{}", _GYRE),
    ("plain", "tex-gyre-heros-condensed", "fonts-texgyre", "texgyreheroscn-{}", _GYRE),
    ("plain", "tex-gyre-pagella", "fonts-texgyre", "texgyrepagella-{}", _GYRE),
    ("plain", "tex-gyre-schola", "fonts-texgyre", "texgyreschola-{}", _GYRE),
    ("plain", "tex-gyre-termes", "fonts-texgyre", "texgyretermes-{}", _GYRE),
    ("plain", "tiresias", "fonts-tiresias", "tiresias_{}", "infofont infofont_bold signfont signfont_bold"),
    ("plain", "tribun", "fonts-adf-tribun", "TribunADFStd-{}", "Regular Bold ExtraBold BoldCond"),
    ("plain", "tuffy", "fonts-tuffy", "tuffy_{}", "regular bold"),
    ("plain", "universalis", "fonts-adf-universalis", "UniversalisADFStd-{}", "Regular Bold Italic Cond BoldCond"),
    ("plain", "urw-gothic", "fonts-urw-base35", "URWGothic-{}", "Book Demi"),
    ("plain", "verana-sans", "fonts-adf-verana", "VeranaSans-{}", "Regular Bold"),
    ("mono", "3270", "fonts-3270", "3270{}", "-Regular Condensed-Regular"),
    ("mono", "cmu-typewriter", "fonts-cmu", "cmun{}", "tt tb"),
    ("mono", "dejavu-sans-mono", "fonts-dejavu-core", "DejaVuSans{}", "Mono Mono-Bold"),
    ("mono", "gnu-typewriter", "fonts-gnutypewriter", "{}", "GNUTypewriter"),
    ("mono", "go-mono", "fonts-go", "Go-{}", "Mono Mono-Bold"),
    ("mono", "hack", "fonts-hack", "Hack-{}", "Regular Bold"),
    ("mono", "ibm-pc", "fonts-pc", "Px_IBM_{}", "CGA-2y EGA8 MDA VGA8 VGA9"),
    ("mono", "liberation-mono", "fonts-liberation2", "LiberationMono-{}", "Regular Bold Italic"),
    ("mono", "mononoki", "fonts-mononoki", "mononoki-{}", "Regular Bold"),
    ("mono", "nimbus-mono", "fonts-urw-base35", "NimbusMonoPS-{}", "Regular Bold Italic"),
    ("mono", "ocr-a", "fonts-ocr-a", "{}", "OCRA OCRABold OCRACondensed"),
    ("mono", "ocr-b", "fonts-ocr-b", "{}", "OCRB OCRBS"),
    ("mono", "spleen", "fonts-spleen", "spleen-{}", "6x12 8x16 12x24"),
    ("display", "allerta-stencil", "fonts-allerta", "allerta_{}", "stencil"),
    ("display", "dseg14", "fonts-dseg", "DSEG14{}", "Classic-Regular Classic-BoldItalic Modern-Bold"),
    (
        "display",
        "dseg7",
        "fonts-dseg",
        "DSEG7{}",
        "Classic-Regular Classic-Bold Classic-BoldItalic Modern-Italic Modern-Bold",
    ),
    ("display", "goudy-bookletter", "fonts-goudybookletter", "{}", "GoudyBookletter1911"),
    ("display", "oldania", "fonts-adf-oldania", "OldaniaADFStd-{}", "Regular Bold"),
    ("script", "leckerli-one", "fonts-leckerli-one", "{}", "LeckerliOne-Regular"),
    ("script", "tex-gyre-chorus", "fonts-texgyre", "texgyrechorus-{}", "mediumitalic"),
    ("script", "tomson-talks", "fonts-tomsontalks", "{}", "TomsonTalks"),
]

# Families whose other characters would be mislabelled: a seven-segment "S" is a "5".
ONLY_CHARACTERS = {
    "dseg7": " 0123456789:-",
    "dseg14": " 0123456789:-ABCDEFGHIJKLMNPQRTUVWXYZ",
}

# Glyphs that show another character than the one they are filed under, such as a rouble sign for the rupee's.
WRONG_CHARACTERS = {
    "acme": "^",
    "gnu-typewriter": "[]{}",
    "krona-one": "«»",
    "ocr-a": "¿¡",
    "syne": "^~",
} | dict.fromkeys(["pt-mono", "pt-sans", "pt-sans-narrow", "pt-serif"], "₹")

# How many of its most frequent words each language gives, by `wordfreq`'s codes. `sh` is Serbo-Croatian.
_OTHER_LANGUAGES = "fr de es pt it pl cs sk sl sv da nb fi is tr nl hu ro lt lv ca sh ms"
LANGUAGES = {"en": 70_000} | dict.fromkeys(_OTHER_LANGUAGES.split(), 8_000)
