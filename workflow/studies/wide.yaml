# 23 languages of many types, from small treebanks and tables at pinned addresses (docs/data.md).
# To use files that you already have: --config 'downloads={copies: FOLDER}'
study: wide
description: >-
  The ranker on 23 languages of many types and scripts, from 1,000 labelled types and from whole
  treebanks, with inflection tables and text where a public file exists.
languages:
  [af, ar, cop, cy, got, gv, hbo, hu, id, ko, ky, mr, myv, nds, orv, ota, qpm, quc, sme, sq, ta, tl, wo]
development_languages: []
runs:
  - systems: [baseline, hmam, ranker]
    conditions: [types1k]
  - systems: [ranker]
    conditions: [types1k+all, treebank+all]
unseen_from: [types1k]
skip_hyphenated_lemmas: false
train_as_text: true
error_samples: false # the report is published, and the sentences are not ours to publish
sources:
  af:
    name: Afrikaans
    megabytes: 5.9
    # The treebank's licence: CC BY-SA 4.0
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Afrikaans-AfriBooms/b418fa770b9e0271167100d9ced4b954b410b37f/af_afribooms-ud-train.conllu#sha256=01852b9f9a26cdbd60b2f268e19e5da51ae3915162ee5e607afde96e5f636c97
    dev: https://raw.githubusercontent.com/UniversalDependencies/UD_Afrikaans-AfriBooms/b418fa770b9e0271167100d9ced4b954b410b37f/af_afribooms-ud-dev.conllu#sha256=3ba7d43ba044ac8759148c4574dbceb16cd98cd51f60a223e50aafde553e58c3
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Afrikaans-AfriBooms/b418fa770b9e0271167100d9ced4b954b410b37f/af_afribooms-ud-test.conllu#sha256=1e75d2899b5470b98a137a896f4c1d33a16925a2a66beb9bda18bd0400577799
    text: https://raw.githubusercontent.com/chirila/Voynich-public/decc4caaa6515b86e42a219d1da8d81114736f2e/Corpora/Wikipedia_texts/full/Afrikaans#sha256=098a54fc2558b2b7d48bbb6ffa9da11ccba7ea2c6ef809d3f2fbe6ab7966f1ac
  ar:
    name: Arabic
    megabytes: 4.7
    # The treebank's licence: CC BY-SA 3.0
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Arabic-PUD/ecbbe34ab5813d0b6651ef9d0cfd8e4b98c0c3a4/ar_pud-ud-test.conllu#sha256=a6d574a46815f6d6e7fa2e92944a2bbde0acaad5013010d92a99f1ef711ce17b&sentences=1-500
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Arabic-PUD/ecbbe34ab5813d0b6651ef9d0cfd8e4b98c0c3a4/ar_pud-ud-test.conllu#sha256=a6d574a46815f6d6e7fa2e92944a2bbde0acaad5013010d92a99f1ef711ce17b&sentences=501-
    text: https://raw.githubusercontent.com/chirila/Voynich-public/decc4caaa6515b86e42a219d1da8d81114736f2e/Corpora/Wikipedia_texts/full/Egyptian%20Arabic#sha256=c886230ef2893b473db2f7128e136688e3ecddbbbaed7a4dd4af639d061a18df
  cop:
    name: Coptic
    megabytes: 5.5
    # The treebank's licence: CC BY 4.0
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Coptic-Scriptorium/28e7cccc86fd30b48ea7bbd311bcbff6218f27e0/cop_scriptorium-ud-train.conllu#sha256=318ee9f918bc6e6c6344b8974f723e72564d84b557219337289cb5814bb11dfd
    dev: https://raw.githubusercontent.com/UniversalDependencies/UD_Coptic-Scriptorium/28e7cccc86fd30b48ea7bbd311bcbff6218f27e0/cop_scriptorium-ud-dev.conllu#sha256=d2b97dc10516bc168c17d3fd7ad25f36355d2e7229c424ed074ce3d224a6c013
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Coptic-Scriptorium/28e7cccc86fd30b48ea7bbd311bcbff6218f27e0/cop_scriptorium-ud-test.conllu#sha256=ca56480ab85e0f9d78e981b9e21e4abc9af7ac2ddd74947ce9719ae1e6fb082c
  cy:
    name: Welsh
    megabytes: 5.0
    # The treebank's licence: CC BY-SA 4.0
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Welsh-CCG/4c7c871cfe06fca6107180170a13fa36c8ce0fa0/cy_ccg-ud-train.conllu#sha256=3f37616e26bae3d9a4ee8df3e06adbe603ea6cccefc9c420552bb614da3cd538
    dev: https://raw.githubusercontent.com/UniversalDependencies/UD_Welsh-CCG/4c7c871cfe06fca6107180170a13fa36c8ce0fa0/cy_ccg-ud-dev.conllu#sha256=db1243ab7a83c6e090fca55755fe176fa12a8b89d5bbfa25a056a50191cc3e3e
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Welsh-CCG/4c7c871cfe06fca6107180170a13fa36c8ce0fa0/cy_ccg-ud-test.conllu#sha256=4b65e6e06460b860cd89a993ba41e365e8cf3f0c8d8699f255dab1d775dea855
    tables: https://raw.githubusercontent.com/unimorph/cym/6ec33a49f2adc1c57233528e1413221f979b7936/cym#sha256=9f0ea78662a71898d70e5940b0f1030a25a018a0fd44ac282ba1f791c758e75c
    text: https://raw.githubusercontent.com/chirila/Voynich-public/decc4caaa6515b86e42a219d1da8d81114736f2e/Corpora/Wikipedia_texts/full/Welsh#sha256=7ff4831619ef705a72948d6ec56e4bc26ea1f6da0a92037548b226608694bc6e
  got:
    name: Gothic
    megabytes: 5.7
    # The treebank's licence: CC BY-NC-SA 3.0
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Gothic-PROIEL/a25bb215b6dc513342d3a2c412c6cd60d54f48fe/got_proiel-ud-train.conllu#sha256=328b605afa4d7f962e5840eb820723ce661b24ded68dfee482d590defe850639
    dev: https://raw.githubusercontent.com/UniversalDependencies/UD_Gothic-PROIEL/a25bb215b6dc513342d3a2c412c6cd60d54f48fe/got_proiel-ud-dev.conllu#sha256=2a6da7a646813641b684a431e8befb83a221d148459229bbee099ad250a02c14
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Gothic-PROIEL/a25bb215b6dc513342d3a2c412c6cd60d54f48fe/got_proiel-ud-test.conllu#sha256=1eca87866dd477066ddf7b03239ab3b47a86fc1b32dc33b3dc95307189f12028
    tables: https://raw.githubusercontent.com/sigmorphon/2022InflectionST/e96ceb622317930741913ecf3c31604a00aa44a6/part1/development_languages/got_large.train#sha256=a022835d8adb8538b791c88e582561151a51791e55f6e73b1bd47356f9d8b93d
  gv:
    name: Manx
    megabytes: 2.2
    # The treebank's licence: GNU GPL 3.0
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Manx-Cadhan/95472bd418ac6766c030d5ef423893bf0758835c/gv_cadhan-ud-train.conllu#sha256=e85ea451720b2c32dfca05229573d0b668aedf423fa3e7b69c3819b99f211e2b
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Manx-Cadhan/95472bd418ac6766c030d5ef423893bf0758835c/gv_cadhan-ud-test.conllu#sha256=85ad944d7bd69ec56cd41b1a50521bb452d7672f2168cb77dbc0fa56adf72e87
    text: https://raw.githubusercontent.com/chirila/Voynich-public/decc4caaa6515b86e42a219d1da8d81114736f2e/Corpora/Wikipedia_texts/full/Manx#sha256=23afbd408319b4c41cca64321f08b97116db7541e8cab327e2282bf48eb57a07
  hbo:
    name: Ancient Hebrew
    megabytes: 4.3
    # The treebank's licence: CC BY-NC 4.0
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Ancient_Hebrew-PTNK/68fa36c27c3f472527e6c44ea29da74b30a020b2/hbo_ptnk-ud-train.conllu#sha256=0665cdebcc9daf5f0a7633f9b59fb295aab7845ab502053ae7420bc5b6f7f099
    dev: https://raw.githubusercontent.com/UniversalDependencies/UD_Ancient_Hebrew-PTNK/68fa36c27c3f472527e6c44ea29da74b30a020b2/hbo_ptnk-ud-dev.conllu#sha256=3097bb88f8347044abb64c28edaac458bbd2a62d4b8b21f68d4787a196753cf7
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Ancient_Hebrew-PTNK/68fa36c27c3f472527e6c44ea29da74b30a020b2/hbo_ptnk-ud-test.conllu#sha256=b375055df4efb2d0e0a21d18760e6742d1aecca26ab0f7db127d47eede814b7b
  hu:
    name: Hungarian
    megabytes: 3.4
    # The treebank's licence: CC BY-NC-SA 3.0
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Hungarian-Szeged/a553100de17bc9b34798bdbceacbd37c46c09eb0/hu_szeged-ud-train.conllu#sha256=b45d8b44c2df33b8ca7829473c8d2b02b3c0eaa59b06185b6841e784df7e3c99
    dev: https://raw.githubusercontent.com/UniversalDependencies/UD_Hungarian-Szeged/a553100de17bc9b34798bdbceacbd37c46c09eb0/hu_szeged-ud-dev.conllu#sha256=46c4864cac0e3d34ae9a9b87ba943eb919545d834ce7ec6f076aa8a06efb8c22
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Hungarian-Szeged/a553100de17bc9b34798bdbceacbd37c46c09eb0/hu_szeged-ud-test.conllu#sha256=e344aa84ca8b3c0239f58f3fa6f4249932a9a2a2bd4475c4aa5468882741e1ef
    tables: https://raw.githubusercontent.com/sigmorphon/conll2018/490e2e0693241f708670d9d1c56803b754fab7cd/task1/all/hungarian-train-high#sha256=4cb383a8e3ec39b69daf891f042a40f69ce918c88f46766a8d96637b85c28c3d
  id:
    name: Indonesian
    megabytes: 2.5
    # The treebank's licence: CC BY-SA 4.0
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Indonesian-CSUI/ba0c412128e1fdf6c82515c3a4bf50ba2e86b30c/id_csui-ud-train.conllu#sha256=a0149596606e3ec1dba65999ec84ed6bc0ff285a31ee36f7e6d63ec13be3c484
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Indonesian-CSUI/ba0c412128e1fdf6c82515c3a4bf50ba2e86b30c/id_csui-ud-test.conllu#sha256=2076f9aa868760e311f1a4f6fe7977c4b8563c01bc1b3d4f196d739378c29c03
    tables: https://raw.githubusercontent.com/unimorph/ind/4663cf3b8127fb85cb7e8a0c1a4f07e96103fe34/ind#sha256=77c709f98b581a80051d0e18aa899e0d84d70436223054efa09831d71cdc2ac6
  ko:
    name: Korean
    megabytes: 2.7
    # The treebank's licence: CC BY-SA 4.0
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Korean-GSD/60ffc4f2f0cbf0bf816f0d44a7339512f5ce9c25/ko_gsd-ud-dev.conllu#sha256=8f7c4e24bbf6db2b0df8007068eb2d56d5ad8a5539360589d0f15a8c17034566
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Korean-GSD/60ffc4f2f0cbf0bf816f0d44a7339512f5ce9c25/ko_gsd-ud-test.conllu#sha256=3d1df99bda4800235e14bcfd915baf706eafa1a3935a75ffd32420a51e57f5aa
  ky:
    name: Kyrgyz
    megabytes: 2.5
    # The treebank's licence: CC BY-SA 4.0
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Kyrgyz-KTMU/30a47a38b80b3e8ae06455acc4aa804070bfba88/ky_ktmu-ud-train.conllu#sha256=19ff1a42b6f8273e5b72fb27bb29c1ac7a081378f648d9d19fa450f8231f229a
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Kyrgyz-KTMU/30a47a38b80b3e8ae06455acc4aa804070bfba88/ky_ktmu-ud-test.conllu#sha256=8147a7baa72a1e90a3698a9f4946c3c3a058506800168fd517b36e85cfaa27ca
    tables: https://raw.githubusercontent.com/unimorph/kir/3eba9b72cc8222bf964a06842e4ae31c45ce21bf/kir#sha256=05ab494323aa83a3b27be2264ea450a28957bf48c32804b743c77ccc6a066e73
  mr:
    name: Marathi
    megabytes: 0.5
    # The treebank's licence: CC BY-SA 4.0
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Marathi-UFAL/8546d792da57ca81a1f24d8878cfe62a1868e393/mr_ufal-ud-train.conllu#sha256=8cf2329f5c42a9ae44d02d73b6eafe4f4722ab362c144cc8812f2d6d522c3a92
    dev: https://raw.githubusercontent.com/UniversalDependencies/UD_Marathi-UFAL/8546d792da57ca81a1f24d8878cfe62a1868e393/mr_ufal-ud-dev.conllu#sha256=daca927607183525e6b443e7a54550fb4b49fe252e5551941eb2530f2767f4aa
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Marathi-UFAL/8546d792da57ca81a1f24d8878cfe62a1868e393/mr_ufal-ud-test.conllu#sha256=5bd56a5219f457dff92c16d49708b0d1f3dda8de430fe8b61e4ef53e925f3690
  myv:
    name: Erzya
    megabytes: 7.9
    # The treebank's licence: CC BY-SA 4.0
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Erzya-JR/1a3e5af92d35243498104e1e78b2d616c09db9ca/myv_jr-ud-train.conllu#sha256=a09372421ab74b8dd35b4daa1b30d0d03c7d4c1893d3f32e4198b77d790f745a
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Erzya-JR/1a3e5af92d35243498104e1e78b2d616c09db9ca/myv_jr-ud-test.conllu#sha256=fdac27f9cc3e523fd6532b5b289e389bcc49b3b651e59d3f033fefac2d2364d0
    tables: https://raw.githubusercontent.com/sigmorphon2020/task0-data/0d24b945ac96e08aa5a2f0080fa4de465f91b40a/DEVELOPMENT-LANGUAGES/uralic/myv.trn#sha256=d1b77166ccadee086388f6a2b59915facde7344f05f67b478d3c0298a399f586
    text: https://raw.githubusercontent.com/chirila/Voynich-public/decc4caaa6515b86e42a219d1da8d81114736f2e/Corpora/Wikipedia_texts/full/Erzya#sha256=c6855c233ee7904a0eb4f317d0ef6204582685490ec1c460cd525f1af270f576
  nds:
    name: Low Saxon
    megabytes: 5.0
    # The treebank's licence: CC BY-SA 4.0
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Low_Saxon-LSDC/98aaec2b72d4f88c5ba3ee13539acf5e1957aeb8/nds_lsdc-ud-train.conllu#sha256=8bae0f102e95d754cf9d026247f35403e01b3438ccf81de5dcf41f5119cb2165
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Low_Saxon-LSDC/98aaec2b72d4f88c5ba3ee13539acf5e1957aeb8/nds_lsdc-ud-test.conllu#sha256=d70988ab7d03d77b7ce25bfc197758a2b965091299d7c17b3eff4df9301343ac
    tables: https://raw.githubusercontent.com/unimorph/nds/531ffb061f0462f1c42d09001ba2caf8227d118d/nds#sha256=c5a87be1d8cd2ac2c47c60901e840f16c94706031091d05732bdd595cbbb43f1
    text:
      - https://raw.githubusercontent.com/chirila/Voynich-public/decc4caaa6515b86e42a219d1da8d81114736f2e/Corpora/Wikipedia_texts/full/Low%20Saxon#sha256=800e02229e05c21d6fc7f0ce19b90f2626a8b848c520a05cf95b21088a81267c
      - https://raw.githubusercontent.com/chirila/Voynich-public/decc4caaa6515b86e42a219d1da8d81114736f2e/Corpora/Wikipedia_texts/full/Dutch%20Low%20Saxon#sha256=46430e0b58ac0030c00668ece2ede0faa183756c9d0ec46c2e931dbfa2b64e6a
  orv:
    name: Old East Slavic
    megabytes: 3.9
    # The treebank's licence: CC BY-SA 4.0
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Old_East_Slavic-Birchbark/225940934ac713bb26b37d48724b0b366763753f/orv_birchbark-ud-train.conllu#sha256=b0af7c8ca07bae028614b683ef6d32b16c9d85248a869b44fc15fb0673785d78
    dev: https://raw.githubusercontent.com/UniversalDependencies/UD_Old_East_Slavic-Birchbark/225940934ac713bb26b37d48724b0b366763753f/orv_birchbark-ud-dev.conllu#sha256=80afb85e0a4957f365e27cef191d40234bc68f4e781bde155ebb331363ef505d
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Old_East_Slavic-Birchbark/225940934ac713bb26b37d48724b0b366763753f/orv_birchbark-ud-test.conllu#sha256=979ebf9e2aca7558c7067f068709953c091ab840afbb2f52a817c88664433517
  ota:
    name: Ottoman Turkish
    megabytes: 0.7
    # The treebank's licence: CC BY-SA 4.0
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Ottoman_Turkish-BOUN/407bfbc7132327b92382949000f40b6a3a32755d/ota_boun-ud-train.conllu#sha256=da05ab1aa9497c5c38305c5646d11049c0961374c764543dbea4437fbfc40811
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Ottoman_Turkish-BOUN/407bfbc7132327b92382949000f40b6a3a32755d/ota_boun-ud-test.conllu#sha256=80ba60a9de4d07b9971b47732a22cc4f2f993df6153b59892b7a4c6e6a3a35f7
  qpm:
    name: Pomak
    megabytes: 2.8
    # The treebank's licence: CC BY-NC-SA 3.0
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Pomak-Philotis/9890a6a5da6a598311921918ecfd748c479fe8c6/qpm_philotis-ud-train.conllu#sha256=352efd1ce4969b0b3289949004f5327d9be3d87bf06542490dcdabc61c069db7
    dev: https://raw.githubusercontent.com/UniversalDependencies/UD_Pomak-Philotis/9890a6a5da6a598311921918ecfd748c479fe8c6/qpm_philotis-ud-dev.conllu#sha256=5e85dff3fa43b103ab20930a2c2e4ff382464785fa41318c738ebe80fa6db1f3
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Pomak-Philotis/9890a6a5da6a598311921918ecfd748c479fe8c6/qpm_philotis-ud-test.conllu#sha256=82d653a643679597b61351294dfe7e309fd1ff4d0705e38c54c84e0d077fac6b
  quc:
    name: K'iche'
    megabytes: 0.8
    # The treebank's licence: CC BY-SA 4.0
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Kiche-IU/3cbc37e73fac824a4edc08e66eac1ccdcd786679/quc_iu-ud-test.conllu#sha256=6ed43641263c3148974b68b8bec7a1fb0e31fa273645d5e17fbac6f7098cff2f&sentences=1-717
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Kiche-IU/3cbc37e73fac824a4edc08e66eac1ccdcd786679/quc_iu-ud-test.conllu#sha256=6ed43641263c3148974b68b8bec7a1fb0e31fa273645d5e17fbac6f7098cff2f&sentences=718-
  sme:
    name: North Sami
    megabytes: 4.4
    # The treebank's licence: CC BY-SA 4.0
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_North_Sami-Giella/7ab5f5ba8460260ecc8fdb7df499b4500ce1a5bb/sme_giella-ud-train.conllu#sha256=7869a2ee3a84d8194fe45af644ab2c200e5554fb852c57b598b18bc267db05ca
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_North_Sami-Giella/7ab5f5ba8460260ecc8fdb7df499b4500ce1a5bb/sme_giella-ud-test.conllu#sha256=d830948ca6e794918200a8698c1b70365a1e76dffa6b234e137352562b0b99fa
    tables: https://raw.githubusercontent.com/unimorph/sme/dcb1abed05e25b2ce85f3a806c270e2b192a6dfe/sme#sha256=e1f59ff6621557a89f91d8401a7397450e12a193414c30fa1912d688adff4096
    text: https://raw.githubusercontent.com/chirila/Voynich-public/decc4caaa6515b86e42a219d1da8d81114736f2e/Corpora/Wikipedia_texts/full/Northern%20Sami#sha256=e9c0e30b7460c6d4d156384502d34c6dc8c1f4c644ffa2ea3913482631248844
  sq:
    name: Albanian
    megabytes: 4.4
    # The treebank's licence: CC BY-SA 4.0
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Albanian-STAF/e5851acd27f151108f0101337fd463f2c40b3899/sq_staf-ud-train.conllu#sha256=6bd8974d7a846f244b61d8b82f2507e5de8d010982f3364a42aafd3df478684b
    dev: https://raw.githubusercontent.com/UniversalDependencies/UD_Albanian-STAF/e5851acd27f151108f0101337fd463f2c40b3899/sq_staf-ud-dev.conllu#sha256=83a034ecbcd1382b19dd254b429fa086781f04ef6bfd9c4943d97db5f04ff3ca
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Albanian-STAF/e5851acd27f151108f0101337fd463f2c40b3899/sq_staf-ud-test.conllu#sha256=bf9ac8a8759c05a693975d29e093db87ad21ec5c545701d85a64ca6fdcad9649
    tables: https://raw.githubusercontent.com/unimorph/sqi/63fed8fdd510d14a75d2d2dacb1c5ab1475617e7/sqi#sha256=f0e00a1cfb2b07a1b057987edcd8eeb3ba4c57ad8e6bbb978f091292b0cfdb84
    text: https://raw.githubusercontent.com/chirila/Voynich-public/decc4caaa6515b86e42a219d1da8d81114736f2e/Corpora/Wikipedia_texts/full/Albanian#sha256=650366ddf87092e3e70fa23c3c86ef2d3fcd49f5b364260d3c4fabfe28a42ff7
  ta:
    name: Tamil
    megabytes: 1.8
    # The treebank's licence: CC BY-NC-SA 3.0
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Tamil-TTB/fbea79cf2d584a549e0d329712089ec89f4981ab/ta_ttb-ud-train.conllu#sha256=a040bdac853c3694b87daacbe0568187a1e8d9b5952807ba8f8ae7c1ae3f4d58
    dev: https://raw.githubusercontent.com/UniversalDependencies/UD_Tamil-TTB/fbea79cf2d584a549e0d329712089ec89f4981ab/ta_ttb-ud-dev.conllu#sha256=b89ee8b5196570d633b760683c2c492b14daae4222a24dc411f1cd64d3cb1298
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Tamil-TTB/fbea79cf2d584a549e0d329712089ec89f4981ab/ta_ttb-ud-test.conllu#sha256=b93bf7fb1ada2daac692643123aff75ea2cd206441f2dd8d42057b6f48581209
  tl:
    name: Tagalog
    megabytes: 5.9
    # The treebank's licence: CC BY-SA 4.0
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Tagalog-NewsCrawl/f997fe90e8383a00a8f199ad4cf61e9988b45ebe/tl_newscrawl-ud-dev.conllu#sha256=4d1e7c16fc827ec97911ca23c8d6ca58c75b62f57bc067ad02499367ebb581fa
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Tagalog-NewsCrawl/f997fe90e8383a00a8f199ad4cf61e9988b45ebe/tl_newscrawl-ud-test.conllu#sha256=9997303fa5056ffdb28e8cda8a05e969cf647c1b5aec2cb9cb1c6859eb75f810
    tables: https://raw.githubusercontent.com/unimorph/tgl/799d79de338d1370ebfbeabb9823a0e8f86a2b6a/tgl#sha256=84bcc773fde9430d9c8f9d10c72cd4ebca6410eac0eb8408accf0fd6b49e840b
    text: https://raw.githubusercontent.com/chirila/Voynich-public/decc4caaa6515b86e42a219d1da8d81114736f2e/Corpora/Wikipedia_texts/full/Tagalog#sha256=645351d3b96a856680629d3d149abda160df807fdc5b2d19c87ee7ef37367a7b
  wo:
    name: Wolof
    megabytes: 5.3
    # The treebank's licence: CC BY-SA 4.0
    train: https://raw.githubusercontent.com/UniversalDependencies/UD_Wolof-WTB/8c3d6d564efe0a88a3926fe8455f258b49b6d455/wo_wtb-ud-train.conllu#sha256=d6e7dca931935f46d34d60a0c05e7db7d25264516beec5db398c8cac7d8ed453
    dev: https://raw.githubusercontent.com/UniversalDependencies/UD_Wolof-WTB/8c3d6d564efe0a88a3926fe8455f258b49b6d455/wo_wtb-ud-dev.conllu#sha256=25adf537dc16fefacbc3e871900e913b0c1cfd18cb3f9a8e24b8a395f2302d4e
    test: https://raw.githubusercontent.com/UniversalDependencies/UD_Wolof-WTB/8c3d6d564efe0a88a3926fe8455f258b49b6d455/wo_wtb-ud-test.conllu#sha256=c80973b25711ab25fd5ee64cba3f2529fdc0de5ffda68a1d87942de367cc322d
    text: https://raw.githubusercontent.com/chirila/Voynich-public/decc4caaa6515b86e42a219d1da8d81114736f2e/Corpora/Wikipedia_texts/full/Wolof#sha256=45ebc7c126b9dff04300a57b42f28341d1fd71bb05d6647ad612a05d5b3eb7af
