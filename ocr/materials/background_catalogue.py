"""Which of Debian's wallpapers and game textures serve as backgrounds. None of them shows lettering."""

# The ends of the files' paths, by package.
BACKGROUNDS = {
    "colobot-common-textures": """
        cloud02.png cloud03.png cloud09.png dirty01.png dirty03.png dirty06.png dirty08.png water12.png
    """,
    "lomiri-wallpapers-16.04": """
        Bridge_by_Sander_Klootwijk.jpg Dragonfly_by_Bolly.jpg Picture_0B_by_freespace.jpg Picture_1A_by_freespace.jpg
        aitzgorri_by_Aitzol_Berasategi.jpg analogpattern_by_Peter_Nerlich.jpg free_by_Peter_Nerlich.jpg
        friends_by_Aitzol_Berasategi.jpg life_by_Aitzol_Berasategi.jpg picosdeeuropa_by_Aitzol_Berasategi.jpg
        seeding_by_Clements_Engelhardt.jpg sunset_by_Aitzol_Berasategi.jpg
    """,
    "lomiri-wallpapers-20.04": """
        Infinite-Sea_by_Aury88.jpg Kleiber_by_Lukas_Baubkus.jpg Painting-Colors_by__herobrine7gamer.jpg
    """,
    "mate-backgrounds": """
        abstract/Elephants.jpg nature/Aqua.jpg nature/Blinds.jpg nature/Dune.jpg nature/FreshFlower.jpg
        nature/Garden.jpg nature/GreenMeadow.jpg nature/LadyBird.jpg nature/RainDrops.jpg nature/Storm.jpg
        nature/TwoWings.jpg nature/Wood.jpg nature/YellowFlower.jpg
    """,
    "openarena-081-textures": """
        acc_dm3/ceiling.jpg acc_dm3/chrome.jpg acc_dm3/comptop.jpg acc_dm3/concrt.jpg acc_dm3/concrtmould.jpg
        acc_dm3/concrttrim.jpg acc_dm3/cop.jpg acc_dm3/grass.jpg acc_dm3/metaldoor.jpg acc_dm3/rustpipes.jpg
        acc_dm3/sp_ground.jpg acc_dm3/steptrim.jpg acc_dm3/stripes.jpg acc_dm3/wallbot.jpg acc_dm3/wallloop.jpg
        acc_dm5/mud02.jpg acc_dm5/mud02b.jpg acc_dm5/roots_moss.jpg acc_dm5/rust.jpg acc_dm5/sand.jpg
        acc_dm5/stnlarge_dirty.jpg acc_dm5/stntiles_dirty.jpg acc_dm5/stntiles_moss2.jpg acc_dm5/wood01.jpg
        base_floor/achtung_clang.jpg base_floor/clang_floor.jpg base_floor/clanggrate.jpg base_floor/diamond2.jpg
        base_floor/hfloor3.jpg base_floor/proto_grill.jpg base_floor/tilefloor7.jpg base_support/surface2.jpg
        base_trim/metal2_2.jpg base_trim/yellow_rustbx128.jpg base_wall/bluemetal3.jpg base_wall/bluemetalsupport.jpg
        base_wall/chrome_env.jpg base_wall/concrete.jpg base_wall/concretepipe01.jpg base_wall/metalfloor_wall_10.jpg
        base_wall/metalfloor_wall_12.jpg base_wall/redmet.jpg clown/stone_tile.jpg cosmo_block/ancient_bricks2.jpg
        cosmo_block/ancient_bricks3.jpg cosmo_block/ancient_bricks6.jpg e7/e7brickfloor01.jpg e7/e7panelwood.jpg
        evil1_floors/stile_drty.jpg evil1_walls/cementwall.jpg evil3_roofs/s_roof2.jpg evil8_wall/e8crete03c.jpg
        evil8_wall/e8crete03e.jpg gothic_block/block10d.jpg gothic_block/blocks15.jpg gothic_block/blocks15_relief2.jpg
        gothic_block/blocks9.jpg gothic_block/killtrim.jpg gothic_block/smblk3b3dim_wall.jpg
        gothic_ceiling/woodceiling1a.jpg gothic_door/xian_tourneyarch_inside2.jpg gothic_floor/largeblockfloor3.jpg
        gothic_floor/q1metal7_97.jpg gothic_trim/blocks17g_stairtread.jpg gothic_trim/metalsupport4.jpg
        gothic_trim/newskull.jpg gothic_trim/pitted_rust.jpg gothic_trim/q_waste1.jpg gothic_wall/iron01_e.jpg
        gothic_wall/slateroofc.jpg gothic_wall/streetbricks.jpg ice/snowey.jpg proto2/bluemidtrim.jpg
        proto2/concrete03c.jpg proto2/concrete03c_aqua.jpg proto2/concrete03c_rot.jpg proto2/concrete03c_smth.jpg
        proto2/heat_tile01.jpg proto2/heat_tile02.jpg proto2/marble02.jpg proto2/marble02brikb.jpg
        proto2/metwallnubbed.jpg proto2/panel02.jpg proto2/tin_floor01.jpg proto2/xfloor01.jpg proto2/xfloor02.jpg
        stone/pjrock1.jpg stone/pjrock16.jpg stone/pjrock21.jpg stone/pjrock6.jpg
    """,
    "plasma-workspace-wallpapers": """
        Altai/contents/images/5120x2880.png Autumn/contents/images/2560x1600.jpg
        BytheWater/contents/images/2560x1600.jpg Canopee/contents/images/3840x2160.png
        Cascade/contents/images/3840x2160.png Cluster/contents/images/3840x2160.png
        ColdRipple/contents/images/2560x1600.jpg ColorfulCups/contents/images/2560x1600.jpg
        DarkestHour/contents/images/2560x1600.jpg Elarun/contents/images/2560x1600.png
        FallenLeaf/contents/images/2560x1600.jpg Flow/contents/images/5120x2880.jpg Grey/contents/images/2560x1600.jpg
        Honeywave/contents/images/5120x2880.jpg IceCold/contents/images/5120x2880.png Kay/contents/images/5120x2880.png
        Kite/contents/images/2560x1600.jpg Kokkini/contents/images/3840x2160.png MilkyWay/contents/images/5120x2880.png
        OneStandsOut/contents/images/2560x1600.jpg Opal/contents/images/3840x2160.png
        PastelHills/contents/images/3200x2000.jpg Patak/contents/images/5120x2880.png Path/contents/images/2560x1600.jpg
        SafeLanding/contents/images/5120x2880.jpg Shell/contents/images/5120x2880.jpg
        Volna/contents/images/5120x2880.jpg summer_1am/contents/images/2560x1600.jpg
    """,
    "ukui-wallpapers": """
        2004default.jpg calla.png city.png desert.png fluent-color.png rhythm.jpg rollpaper.png string.jpg
    """,
}
